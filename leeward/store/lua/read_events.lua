-- Returns the JSON of the messages with these ids, up to the first that has been trimmed away.
local found = {}
for i, id in ipairs(ARGV) do
  local entry = redis.call('XRANGE', EVENTS, id, id)[1]
  if not entry then break end
  found[i] = entry[2][2]
end
return found

-- uses clock stream
-- Adds up to ARGV[1] new messages to the index of every filter that they match. Returns how many it read.
local entries = redis.call('XRANGE', EVENTS, '(' .. (redis.call('GET', INDEXED) or '0'), '+', 'COUNT', ARGV[1])
if #entries == 0 then return 0 end

local touched = {}
for _, entry in ipairs(entries) do
  local readable, message = pcall(cjson.decode, entry[2][2])
  if readable and type(message) == 'table' and type(message.camera) == 'string' and type(message.type) == 'string' then
    local zones = type(message.zones) == 'table' and message.zones or {}
    zones[#zones + 1] = ''
    for _, camera in ipairs({message.camera, ''}) do
      for _, kind in ipairs({message.type, ''}) do
        for _, zone in ipairs(zones) do
          local filter = camera .. ':' .. kind .. ':' .. tostring(zone)
          if filter ~= '::' then
            redis.pcall('XADD', INDEX .. filter, entry[1], '', '')
            touched[INDEX .. filter] = true
          end
        end
      end
    end
  end
end

local oldest, max_age = redis.call('XRANGE', EVENTS, '-', '+', 'COUNT', 1)[1][1], retention()
for index in pairs(touched) do
  redis.call('XTRIM', index, 'MINID', '~', oldest)
  redis.call('PEXPIRE', index, max_age)
end
redis.call('SET', INDEXED, entries[#entries][1])
return #entries

-- The stream of messages and the rule that every start gets one end.

-- Until an API replica has stated the limits, nothing is trimmed by length.
local function retention()
  local limits = redis.call('HMGET', RETENTION, 'max_age_ms', 'max_count')
  return tonumber(limits[1]) or 30 * 86400000, tonumber(limits[2]) or 2 ^ 40
end

-- Adds a message, given as JSON without its id. The id is chosen here so that the JSON can hold it.
local function append(camera, type, json)
  local ms, seq = now, 0
  if redis.call('EXISTS', EVENTS) == 1 then
    local info = redis.call('XINFO', 'STREAM', EVENTS)
    for i = 1, #info, 2 do
      if info[i] == 'last-generated-id' then
        local last_ms, last_seq = string.match(info[i + 1], '(%d+)-(%d+)')
        if tonumber(last_ms) >= ms then ms, seq = tonumber(last_ms), last_seq + 1 end
      end
    end
  end
  local id = string.format('%.0f-%.0f', ms, seq)
  local _, max_count = retention()
  redis.call('XADD', EVENTS, 'MAXLEN', '~', max_count, id, 'data', '{"id":"' .. id .. '",' .. string.sub(json, 2))
  redis.call('HINCRBY', COUNTS, camera .. ' ' .. type, 1)
end

-- Ends the camera's open events, all but `keep`, for a worker that no longer can.
local function end_events(camera, time, reason, keep)
  local open = redis.call('HGETALL', OPEN .. camera)
  for i = 1, #open, 2 do
    if open[i] ~= keep then
      local ending = string.format('%s,"time":"%s","reason":"%s"}', string.sub(open[i + 1], 1, -2), time, reason)
      append(camera, 'motion.ended', ending)
      redis.call('HDEL', OPEN .. camera, open[i])
    end
  end
end

-- uses clock stream
-- Appends a publisher's messages, each at most once however often it is sent.
-- After the first five, ARGV holds for each message: type, event id, time in ms, JSON, and its event's spare end.
local camera, lease, publisher, number, replayed = ARGV[1], ARGV[2], ARGV[3], tonumber(ARGV[4]), ARGV[5] == '1'
local current = redis.call('HGET', LEASES, camera)
local exists = redis.call('HEXISTS', CAMERAS, camera) == 1
local sent = tonumber(redis.call('GET', SENT .. publisher)) or 0
local max_age = retention()

local function allowed(type, event_id, time)
  if type == 'motion.updated' or type == 'motion.ended' then
    return redis.call('HEXISTS', OPEN .. camera, event_id) == 1
  end
  if current == lease then return true end
  -- Without the lease, only what waited out an outage and was seen before another worker took over.
  return replayed and exists and string.sub(type, 1, 7) ~= 'camera.'
    and (not current or time * 1000 < tonumber(string.match(current, '%d+$')))
end

for i = 6, #ARGV, 5 do
  local type, event_id, time, json, spare_end = ARGV[i], ARGV[i + 1], tonumber(ARGV[i + 2]), ARGV[i + 3], ARGV[i + 4]
  if number > sent and allowed(type, event_id, time) then
    append(camera, type, json)
    if type == 'motion.ended' then
      redis.call('HDEL', OPEN .. camera, event_id)
    elseif event_id ~= '' then
      redis.call('HSET', OPEN .. camera, event_id, spare_end)
    elseif type == 'camera.online' then
      redis.call('SADD', ONLINE, camera)
    elseif type == 'camera.offline' then
      redis.call('SREM', ONLINE, camera)
    end
  end
  number = number + 1
end
redis.call('SET', SENT .. publisher, math.max(sent, number - 1), 'PX', math.min(max_age, 7 * 86400000))
if not current then redis.call('ZADD', ORPHANS, now, camera) end

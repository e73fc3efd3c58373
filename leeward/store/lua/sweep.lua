-- uses clock stream fleet
-- What must happen even when no worker is left to do it.
local time = ARGV[1]
reap(time)

for _, camera in ipairs(redis.call('ZRANGEBYSCORE', ORPHANS, '-inf', now - LEASE_MS, 'LIMIT', 0, 500)) do
  redis.call('ZREM', ORPHANS, camera)
  if redis.call('HEXISTS', LEASES, camera) == 0 then
    end_events(camera, time, 'its worker stopped')
    if redis.call('SREM', ONLINE, camera) == 1 then
      local reason = enabled(camera) and 'no worker is running it' or 'it is disabled'
      local template = '{"type":"camera.offline","camera":"%s","time":"%s","reason":"%s"}'
      append(camera, 'camera.offline', string.format(template, camera, time, reason))
    end
  end
end

-- Only when the API has stated the limits: trimming by a default could destroy history that was to be kept.
if redis.call('EXISTS', RETENTION) == 1 then
  redis.call('XTRIM', EVENTS, 'MINID', string.format('%.0f', math.max(0, now - retention())))
end

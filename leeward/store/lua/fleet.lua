-- Giving up leases, by choice or by death.

local function enabled(camera)
  local stored = redis.call('HGET', CAMERAS, camera)
  return stored and cjson.decode(stored).enabled
end

local function offer(camera)
  if enabled(camera) and redis.call('HEXISTS', LEASES, camera) == 0 then
    redis.call('SADD', WAITING, camera)
    redis.call('INCR', VACANCIES)
  else
    redis.call('SREM', WAITING, camera)
  end
end

local function release(camera, time, reason)
  local lease = redis.call('HGET', LEASES, camera)
  if lease then
    redis.call('SREM', HELD .. string.match(lease, '(.*)/'), camera)
    redis.call('HDEL', LEASES, camera)
    redis.call('ZADD', ORPHANS, now, camera)
  end
  redis.call('HDEL', STATUSES, camera)
  end_events(camera, time, reason)
  offer(camera)
end

local function retire(worker, time)
  for _, camera in ipairs(redis.call('SMEMBERS', HELD .. worker)) do
    release(camera, time, 'its worker stopped')
  end
  redis.call('ZREM', DEADLINES, worker)
  redis.call('HDEL', WORKERS, worker)
  redis.call('HDEL', LATENCIES, worker)
end

-- Retires the dead. If nobody has got through for a while, it was Redis that was away: all get a fresh term.
local function reap(time)
  without_disk(function()
    if now - (tonumber(redis.call('GET', PULSE)) or 0) > LEASE_MS / 2 then
      for _, worker in ipairs(redis.call('ZRANGE', DEADLINES, 0, -1)) do
        redis.call('ZADD', DEADLINES, now + 2 * LEASE_MS, worker)
      end
    end
    redis.call('SET', PULSE, now)
  end)
  for _, worker in ipairs(redis.call('ZRANGEBYSCORE', DEADLINES, '-inf', now)) do
    retire(worker, time)
  end
end

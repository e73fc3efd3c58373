-- uses clock stream fleet
-- Renews all of a worker's leases. Returns what it holds, the vacancy count and its connection tests.
local worker, info, latencies, costs, time = unpack(ARGV)

local function announce()
  redis.call('ZADD', DEADLINES, now + LEASE_MS, worker)
  redis.call('HSET', WORKERS, worker, info)
end
if redis.call('ZSCORE', DEADLINES, worker) then without_disk(announce) else announce() end
reap(time)

without_disk(function()
  if latencies ~= '' then redis.call('HSET', LATENCIES, worker, latencies) end
  for camera, cost in pairs(cjson.decode(costs)) do
    if redis.call('SISMEMBER', HELD .. worker, camera) == 1 then redis.call('HSET', COSTS, camera, cost) end
  end
end)

local held = {}
for i, camera in ipairs(redis.call('SMEMBERS', HELD .. worker)) do
  held[i] = {camera, redis.call('HGET', LEASES, camera), redis.call('HGET', REVISIONS, camera)}
end
return {held, tonumber(redis.call('GET', VACANCIES)) or 0, redis.call('LPOP', PROBES .. worker) or ''}

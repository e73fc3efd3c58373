-- uses clock
-- Leases to a live worker those of the named cameras that are still waiting.
local worker, info = ARGV[1], ARGV[2]
if not redis.call('ZSCORE', DEADLINES, worker) then return end
for i = 3, #ARGV do
  if redis.call('SREM', WAITING, ARGV[i]) == 1 then
    redis.call('HSET', LEASES, ARGV[i], string.format('%s/%s%06d', worker, clock[1], clock[2]))
    redis.call('SADD', HELD .. worker, ARGV[i])
  end
end
redis.call('HSET', WORKERS, worker, info)

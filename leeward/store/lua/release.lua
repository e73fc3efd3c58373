-- uses clock stream fleet
-- The worker's new load is recorded in the same step, so that others place the camera by it.
local worker, info, camera, lease, time = unpack(ARGV)
if redis.call('HGET', LEASES, camera) == lease then
  release(camera, time, 'its worker stopped')
  redis.call('HSET', WORKERS, worker, info)
end

-- uses clock stream fleet
local camera, lease, time = unpack(ARGV)
if redis.call('HGET', LEASES, camera) == lease then release(camera, time, 'its worker stopped') end

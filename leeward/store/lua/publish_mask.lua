-- Fenced. Masks stay out of the append-only file, so they never wear the disk.
local camera, lease, png, seq, time = unpack(ARGV)
if redis.call('HGET', LEASES, camera) ~= lease then return 0 end
redis.set_repl(redis.REPL_REPLICA)
redis.call('XADD', MASKS .. camera, 'MAXLEN', 100, '*', 'png', png, 'seq', seq, 'time', time, 'lease', lease)
return 1

-- Fenced. Masks stay out of the append-only file, so they never wear the disk.
-- ARGV holds for each mask: camera, lease, PNG, seq and time.
redis.set_repl(redis.REPL_REPLICA)
for i = 1, #ARGV, 5 do
  local camera, lease, png, seq, time = unpack(ARGV, i, i + 4)
  if redis.call('HGET', LEASES, camera) == lease then
    redis.call('XADD', MASKS .. camera, 'MAXLEN', 100, '*', 'png', png, 'seq', seq, 'time', time, 'lease', lease)
  end
end

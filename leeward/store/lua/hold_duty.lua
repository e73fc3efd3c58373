-- uses clock
-- Takes or renews a duty for some milliseconds, or with 0 gives it up. Returns 0 if another holds it.
local key, holder, ms = DUTY .. ARGV[1], ARGV[2], ARGV[3]
if (redis.call('GET', key) or holder) ~= holder then return 0 end
without_disk(function()
  redis.call('SET', key, holder)
  redis.call('PEXPIRE', key, ms)
end)
return 1

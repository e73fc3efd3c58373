-- Returns the workers, and up to ARGV[1] of the waiting cameras, each with its last measured cost.
local waiting = {}
for i, camera in ipairs(redis.call('SRANDMEMBER', WAITING, ARGV[1])) do
  waiting[i] = {redis.call('HGET', CAMERAS, camera), redis.call('HGET', COSTS, camera) or ''}
end
return {redis.call('HVALS', WORKERS), waiting}

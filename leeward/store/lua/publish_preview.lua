-- Fenced.
local camera, lease, kind, jpeg = unpack(ARGV)
if redis.call('HGET', LEASES, camera) ~= lease then return 0 end
redis.set_repl(redis.REPL_NONE)
redis.call('PUBLISH', PREVIEW .. camera .. ':' .. kind, jpeg)
return 1

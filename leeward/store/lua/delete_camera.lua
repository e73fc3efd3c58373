-- uses clock stream fleet
-- Removes all of a camera but its history. ARGV ends with the message types.
local camera, time = ARGV[1], ARGV[2]
if redis.call('HDEL', CAMERAS, camera) == 0 then return 0 end
release(camera, time, 'the camera was deleted')
for _, hash in ipairs({SECRETS, REVISIONS, COSTS}) do redis.call('HDEL', hash, camera) end
for i = 3, #ARGV do redis.call('HDEL', COUNTS, camera .. ' ' .. ARGV[i]) end
redis.call('SREM', ONLINE, camera)
redis.call('DEL', MASKS .. camera)
return 1

-- uses clock stream fleet
-- Stores a camera if its revision is still the one expected ('' for a new camera).
local camera, expected, revision, public, secrets, max_cameras = unpack(ARGV)
if (redis.call('HGET', REVISIONS, camera) or '') ~= expected then return 'conflict' end
if expected == '' and redis.call('HLEN', CAMERAS) >= tonumber(max_cameras) then return 'full' end
redis.call('HSET', CAMERAS, camera, public)
redis.call('HSET', SECRETS, camera, secrets)
redis.call('HSET', REVISIONS, camera, revision)
redis.call('HDEL', COSTS, camera)
offer(camera)
return 'saved'

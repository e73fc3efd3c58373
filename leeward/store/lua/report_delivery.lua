-- Records how delivery is going, and acknowledges the entries whose ids end ARGV.
local id, delivery = ARGV[1], ARGV[2]
if redis.call('HEXISTS', WEBHOOKS, id) == 0 then return end
if delivery ~= '' then redis.call('HSET', DELIVERIES, id, delivery) end
if #ARGV > 2 then redis.call('XACK', EVENTS, WEBHOOK_GROUP .. id, unpack(ARGV, 3)) end

local id = ARGV[1]
redis.call('HDEL', WEBHOOK_SECRETS, id)
redis.call('HDEL', DELIVERIES, id)
redis.pcall('XGROUP', 'DESTROY', EVENTS, WEBHOOK_GROUP .. id)
return redis.call('HDEL', WEBHOOKS, id)

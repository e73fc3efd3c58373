-- uses blocks
-- Returns the first and last id of each run of blocks that may hold a message of the period, oldest first.
local since, till = ARGV[1], ARGV[2]
local runs, run = {}, nil
for _, text in ipairs(redis.call('LRANGE', BLOCKS, 0, -1)) do
  local block = read_block(text)
  if block.latest < since or block.earliest > till then
    run = nil
  elseif run then
    run[2] = block.last
  else
    run = {block.first, block.last}
    runs[#runs + 1] = run
  end
end
return runs

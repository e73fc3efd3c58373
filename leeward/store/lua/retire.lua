-- uses clock stream fleet
retire(ARGV[1], ARGV[2])

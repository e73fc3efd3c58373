global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  # Any one API replica reports the whole fleet. Scraping several would count everything twice.
  - job_name: leeward
    authorization:
      credentials_file: /run/secrets/view_token
    static_configs:
      - targets: ["api:8000"]

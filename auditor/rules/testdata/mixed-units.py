time.sleep(delay_ms)  # want "named in milliseconds"
requests.get(url, timeout=self.timeout_ms)  # want "named in milliseconds"
time.sleep(delay_ms / 1000)
time.sleep(delay_seconds)

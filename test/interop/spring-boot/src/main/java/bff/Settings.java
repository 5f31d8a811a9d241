package bff;

import java.net.URI;
import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;

@ConfigurationProperties("bff")
record Settings(URI orderApiUrl, String orderApiKey, Duration orderApiTimeout, Duration publishTimeout) {}

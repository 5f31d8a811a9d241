package bff;

import org.springframework.kafka.support.serializer.JsonSerializer;

/** EVENT-3: Spring's JsonSerializer would add a __TypeId__ header to each record. */
public class HeaderlessJsonSerializer extends JsonSerializer<Object> {
  public HeaderlessJsonSerializer() {
    setAddTypeInfo(false);
  }
}

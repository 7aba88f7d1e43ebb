package dev.gannet.core.access;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class PrincipalsTest {
  @Test
  void rememberingAnEqualReaderNeverJoinsDifferentOnesWithTheSameHash() {
    Principals reader = Principals.of("ann", List.of("Aa", "staff"));
    Principals renewed = Principals.of("ann", List.of("staff", "Aa"));
    Principals other = Principals.of("ann", List.of("BB", "staff"));

    for (int round = 0; round < 2; round++) {
      assertThat(renewed).isEqualTo(reader).isNotEqualTo(other);
      assertThat(other).hasSameHashCodeAs(reader).isNotEqualTo(reader);
    }
  }
}

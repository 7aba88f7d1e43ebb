package dev.gannet.core.write;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RetirementPolicyTest {
  @ParameterizedTest
  @CsvSource({"0,0,false", "1,1,true", "10,11,false", "11,22,false", "11,21,true", "100,100,true"})
  void holdsAllOfASourceOrOverHalfAndOverTen(int missing, int size, boolean held) {
    assertThat(RetirementPolicy.holds(missing, size)).isEqualTo(held);
  }
}

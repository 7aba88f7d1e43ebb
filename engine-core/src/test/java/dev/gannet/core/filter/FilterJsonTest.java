package dev.gannet.core.filter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gannet.core.access.Acl;
import dev.gannet.core.document.Attributes;
import dev.gannet.core.document.Metadata;
import dev.gannet.core.json.Json;
import java.time.Instant;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class FilterJsonTest {
  private static final Attributes DOCUMENT =
      new Attributes(
          Acl.EVERYONE,
          Metadata.of(
              json(
                  """
                  {'year':2020,'big':9007199254740993,'tags':['a','bc'],'sizes':[1,10],'owner':{'name':'Ann'},'items':[{'n':1},{'n':2}],
                   'when':'2020-01-01T12:00:00+02:00','draft':false,'nothing':null,'source':'own'}\
                  """)),
          null,
          "docs",
          Instant.parse("2024-05-01T00:00:00Z"));

  private static JsonNode json(String text) {
    return Json.MAPPER.readTree(text.replace('\'', '"'));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          true  | {'field':'year','eq':2020.0}
          false | {'field':'year','eq':'2020'}
          true  | {'field':'year','gte':2020,'lt':2020.5}
          false | {'field':'year','gt':2020}
          true  | {'field':'year','gt':-1}
          true  | {'field':'big','gt':9007199254740992}
          false | {'field':'big','eq':9007199254740992}
          true  | {'field':'tags','in':['x','bc']}
          false | {'field':'tags','in':[]}
          true  | {'field':'tags','prefix':'b'}
          false | {'field':'sizes','gt':2,'lt':9}
          true  | {'field':'owner.name','eq':'Ann'}
          true  | {'field':'owner','exists':true}
          true  | {'field':'items.n','eq':2}
          true  | {'field':'when','eq':'2020-01-01T10:00:00Z'}
          false | {'field':'when','gt':'2020-01-01T11:00:00Z'}
          true  | {'field':'draft','eq':false}
          false | {'field':'nothing','exists':true}
          true  | {'not':{'field':'missing','eq':1}}
          true  | {'or':[{'field':'year','eq':1},{'and':[{'field':'draft','exists':true}]}]}
          true  | {'field':'document_id','prefix':'docs/'}
          true  | {'field':'source','eq':'docs'}
          true  | {'field':'metadata.source','eq':'own'}
          true  | {'field':'updated_at','gte':'2024-05-01'}
          """)
  void matches(boolean expected, String filter) {
    assertThat(
            FilterJson.parse(json(filter))
                .matches(FieldKeys.of("docs/a.md", DOCUMENT, Metadata.EMPTY)))
        .isEqualTo(expected);
  }

  @Test
  void theOrderOfKeysIsTheOrderOfNumbers() {
    Random random = new Random(1);
    for (int i = 0; i < 5000; i++) {
      long a = random.nextLong() >> random.nextInt(64);
      long b = random.nextBoolean() ? a + random.nextInt(3) - 1 : random.nextLong();
      assertThat(
              Integer.signum(
                  Arrays.compareUnsigned(
                      FieldKeys.scalar("f", json("" + a)), FieldKeys.scalar("f", json("" + b)))))
          .as("%d, %d", a, b)
          .isEqualTo(Long.compare(a, b));
    }
  }
}

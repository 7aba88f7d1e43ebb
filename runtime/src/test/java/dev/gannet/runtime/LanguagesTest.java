package dev.gannet.runtime;

import static dev.gannet.runtime.Client.record;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Keyword search in a corpus of many languages, with and without the tenant's setting. */
class LanguagesTest {
  private static final float[] ANY = {1};

  /** The name of a passage, and its text. */
  private static final String CORPUS =
      """
      en1 The engineers were running nightly backups.
      en2 To be or not to be
      de1 Die Kinder spielen hinter den alten Häusern.
      de2 Herr Müller wohnt in der Hauptstraße.
      fr1 L'hôpital a acheté des chevaux pour les enfants.
      fr2 Nous avons mangé dans un restaurant près de l'église.
      es1 Los niños cantaban canciones en la estación.
      it1 Abbiamo comprato i biglietti dell'opera.
      pt1 As reuniões dos professores são amanhã.
      nl1 De katten slapen onder de bomen.
      sv1 Bilarna står på gatan.
      fi1 Kirjastossa on paljon sanomalehtiä ja karttoja.
      pl1 Właściciele sklepów zamówili nowe książki.
      cs1 Studenti čekali před nádražím.
      tr1 İSTANBUL'daki ışıklar ve gemiler çok güzel.
      vi1 Tôi muốn bán xe.
      vi2 Tôi muốn bàn xe.
      ru1 Новые книги лежат в старых домах под ёлкой.
      uk1 Діти гуляють містом із собакою.
      el1 Οι δρόμοι της Αθήνας είναι στενοί.
      ar1 ذَهَبَ المُعَلِّمُونَ إلى المدرسة بسيارة
      fa1 این کتاب‌ها را از بازار خریدم
      he1 הַיְלָדִים שיחקו בבית ובגינה
      hi1 लड़कों ने नई किताबें पढ़ीं
      th1 ฉันชอบกินข้าวผัดที่โรงเรียน
      th2 พรุ่งนี้ฝนจะตกหนักในกรุงเทพ
      lo1 ຂ້ອຍຢາກໄປຕະຫຼາດມື້ນີ້
      km1 ខ្ញុំទៅសាលារៀនរាល់ថ្ងៃ
      my1 ကျွန်တော်ကျောင်းသွားမယ်
      zh1 我明天去北京开会
      zh2 京城的北边有一只猫
      ja1 来週は東京でコーヒーを飲みます
      ko1 서울에서 Docker를 배웠습니다
      """;

  private static Client mixed;

  private final Client admin = TestCluster.shared().node().vectorTenant(1);
  private final String settings = "/v1/tenants/" + admin.tenant();

  @BeforeAll
  static void load() {
    mixed = TestCluster.shared().node().vectorTenant(1);
    mixed.put(
        CORPUS.lines().map(line -> record(line.substring(0, 3), line.substring(4), ANY)).toList());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          en1 | engineer, runs, BACKUP
          en2 | to be or not to be
          de1 | Kind, Haus, hauser, spielt, alte
          de2 | Mueller, muller, HAUPTSTRASSE
          fr1 | hopital, hôpitaux, cheval, acheter, enfant
          fr2 | eglise, mangeons
          es1 | niña, ninos, canción, cantar, estaciones
          it1 | biglietto, opere, comprare
          pt1 | reunião, professora, amanha
          nl1 | kat, boom
          sv1 | bil, gata
          fi1 | kirjasto, kartta
          pl1 | książka, ksiazki, sklep, wlasciciel
          cs1 | nádraží, student
          tr1 | istanbul, IŞIK, isiklar, gemi
          vi1 | bán
          vi2 | bàn
          ru1 | книга, ДОМ, елка, новый
          uk1 | місто, собака
          el1 | δρόμος, ΑΘΗΝΑ
          ar1 | معلم, مدرسة, والمدرسه, سيارة, ذهب
          fa1 | كتاب, بازارها
          he1 | ילד, בית, גינה, גינות
          hi1 | लड़का, किताब
          th1 | ข้าว, โรงเรียน, เรียน
          th2 | ฝน, กรุงเทพ
          lo1 | ຕະຫຼາດ
          km1 | សាលា
          my1 | ကျောင်း
          zh1 | 北京, 开会
          zh2 | 猫
          ja1 | 東京, ｺｰﾋｰ
          ko1 | 서울, docker
          """)
  void anotherFormOfAWordFindsItsPassageFirst(String passage, String queries) {
    for (String query : queries.split(", ", -1)) {
      assertThat(mixed.find(query)).as(query).startsWith(passage);
    }
  }

  @Test
  void theFormAskedForComesBeforeItsRelatives() {
    admin.put(
        List.of(
            record("a", "Das ist der Vertreter", ANY),
            record("b", "Das sind die Verträge", ANY),
            record("c", "Das ist der Preis", ANY)));
    assertThat(admin.find("Verträge")).startsWith("b").doesNotContain("c");
  }

  @Test
  void englishWordsDoNotMatchByTheirFirstLetters() {
    admin.put(record("a", "The secretary of the university", ANY));
    assertThat(admin.find("secret unit")).isEmpty();
  }

  @Test
  void aWordWeighsTheSameInAnEnglishPassageAndAnother() {
    List<JsonNode> records = new ArrayList<>();
    IntStream.range(0, 50).forEach(i -> records.add(record("en" + i, "this is the system", ANY)));
    records.add(record("de", "das ist ein System", ANY));
    records.add(record("relative", "das ist eine Systematik", ANY));
    admin.put(records);
    List<Double> scores =
        admin
            .hits("{'query':'system','k':100}")
            .valueStream()
            .map(hit -> hit.path("score").asDouble())
            .toList();
    assertThat(scores).hasSize(52);
    assertThat(scores.subList(0, 51)).containsOnly(scores.getFirst());
    assertThat(admin.find("system")).endsWith("relative");
  }

  @Test
  void aHiddenInflectionChangesNoScore() {
    admin.put(record("probe", "Das ist die Kündigung", ANY));
    List<String> before = admin.ranking("{'query':'Kündigung Kündigungen'}");
    admin.put(record("secret", "Das sind die Kündigungen", ANY, "user:ann"));
    assertThat(admin.ranking("{'query':'Kündigung Kündigungen'}")).hasSize(1).isEqualTo(before);
  }

  @ParameterizedTest
  @CsvSource({"tr, Evlerde oturuyorlar, ev", "id-ID, Mereka membacakan cerita, dibaca"})
  void aNamedLanguageFindsFormsThatTheGeneralRulesMiss(String language, String text, String query) {
    admin.put(record("a", text, ANY));
    assertThat(admin.find(query)).isEmpty();
    admin.delete("a");
    admin.call("PUT", settings, Map.of("language", language)).ok();
    admin.put(
        List.of(record("a", text, ANY), record("b", "They were all running to the door", ANY)));
    admin.compact();
    assertThat(admin.find(query)).containsExactly("a");
    assertThat(admin.find("runs")).containsExactly("b");
  }

  @Test
  void theLanguageIsKeptUntilTheFirstIndexAndGoesWithTheTenant() {
    admin.call("DELETE", settings, null).ok();
    JsonNode named = admin.call("PUT", settings, "{'language':'turkish'}").ok();
    assertThat(named.path("language").asString()).isEqualTo("tr");
    assertThat(named.path("accepts_vectors").asBoolean()).isFalse();
    admin.put(record("a", "Evlerde oturuyorlar"));
    assertThat(admin.find("ev")).containsExactly("a");
    admin.call("DELETE", settings, null).ok();
    assertThat(admin.call("PUT", settings, "{}").ok().path("language").asString())
        .isEqualTo("auto");
  }

  @Test
  void anUnknownLanguageOrAChangeUnderDocumentsIsRefused() {
    assertThat(admin.call("PUT", settings, "{'language':'germn'}").error(400, "INVALID_REQUEST"))
        .contains("`language`", "name is `german`");
    admin.call("PUT", settings, "{'language':'de'}").ok();
    admin.put(record("a", "Haus", ANY));
    admin.call("PUT", settings, "{'language':'de','embedding':{'dimensions':1}}").ok();
    for (String other : List.of("'fr'", "null")) {
      assertThat(
              admin
                  .call("PUT", settings, "{'language':" + other + "}")
                  .error(409, "MODEL_MISMATCH"))
          .contains("`language` (de)");
    }
    assertThat(admin.get(settings).ok().path("language").asString()).isEqualTo("de");
    assertThat(admin.find("Häuser")).containsExactly("a");
  }
}

package dev.gannet.runtime;

import static dev.gannet.runtime.Client.record;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gannet.core.access.Role;
import dev.gannet.server.auth.LocalTokens;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Invariants 4 and 5: permissions apply inside the search, and changing them builds nothing. */
class PermissionsTest {
  private static final float[] V = {1, 0};
  private final Node node = TestCluster.shared().node();
  private final Client admin = node.vectorTenant(2);

  @ParameterizedTest
  @ValueSource(strings = {"keyword", "vector", "hybrid"})
  void restrictingAndReopeningTakeEffectInEveryMode(String mode) {
    Map<String, Object> search = Map.of("query", "salary", "vector", V, "mode", mode);
    admin.put(record("a", "salary", V));
    assertThat(admin.reader("eve").ids(search)).containsExactly("a");
    assertThat(admin.put(record("a", "salary", V, "group:hr"))).isEqualTo("updated");
    assertThat(admin.reader("eve").ids(search)).isEmpty();
    assertThat(admin.ids(search)).as("no role bypasses an ACL").isEmpty();
    assertThat(admin.reader("ann", "hr").ids(search)).containsExactly("a");
    admin.setAcl("a", "everyone");
    assertThat(admin.reader("eve").ids(search)).containsExactly("a");
  }

  @Test
  void aReaderGetsKHitsHoweverManyBetterOnesAreHidden() {
    List<JsonNode> records = new ArrayList<>();
    for (int i = 0; i < 2000; i++) {
      records.add(
          i % 100 == 0
              ? record("open" + i, "salary and many other words", new float[] {-1, i})
              : record("hidden" + i, "salary", new float[] {5000, i}, "group:hr"));
    }
    admin.put(records);
    for (String mode : List.of("keyword", "vector", "hybrid")) {
      assertThat(admin.ids(Map.of("query", "salary", "vector", V, "mode", mode)))
          .hasSize(10)
          .allMatch(id -> id.startsWith("open"));
      assertThat(admin.ids(Map.of("query", "salary", "vector", V, "mode", mode, "k", 50)))
          .hasSize(20);
    }
  }

  @Test
  void everyClauseMustMatchAndAnEmptyListIsNobody() {
    admin.put(
        List.of(
            Client.json(
                "{'id':'both','text':'word','vector':[1,0],'acl':[['group:space'],['user:ann','user:bob']]}"),
            Client.json("{'id':'nobody','text':'word','vector':[1,0],'acl':[]}")));
    assertThat(admin.reader("ann", "space").find("word")).containsExactly("both");
    assertThat(admin.reader("ann").find("word")).isEmpty();
    assertThat(admin.reader("eve", "space").find("word")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"null", "'group:hr'", "['hr']", "[['group:a'],'group:b']", "[7]"})
  void anAclThatCannotBeReadNeverMeansEveryone(String acl) {
    assertThat(admin.put(Client.json("{'id':'a','text':'word','vector':[1,0],'acl':" + acl + "}")))
        .isEqualTo("failed");
    assertThat(admin.find("word")).isEmpty();
  }

  @Test
  void replacingADocumentWithoutAnAclKeepsItsOwn() {
    admin.put(record("a", "old", V, "user:ann"));
    admin.put(record("a", "new", V));
    assertThat(admin.find("new")).isEmpty();
    assertThat(admin.reader("ann").find("new")).containsExactly("a");
  }

  @Test
  void groupsNestAndMayFormACycle() {
    admin.put(record("a", "word", V, "group:outer"));
    admin.call("PUT", "/v1/groups/outer", "{'members':['group:inner']}").ok();
    admin.call("PUT", "/v1/groups/inner", "{'members':['group:outer','user:ann']}").ok();
    assertThat(admin.reader("ann").find("word")).containsExactly("a");
    assertThat(admin.reader("group:inner").find("word")).as("a subject is never a group").isEmpty();
  }

  @Test
  void aReaderWithFiveThousandGroupsFindsTheLastOnesDocument() {
    String[] groups =
        Stream.generate(() -> UUID.randomUUID().toString()).limit(5000).toArray(String[]::new);
    admin.put(record("a", "word", V, "group:" + groups[4999]));
    assertThat(admin.reader("ann", groups).find("word")).containsExactly("a");
  }

  @Test
  void aHiddenDocumentLooksAbsentToReadsAndToEditors() {
    Client editor = node.client(admin.tenant(), Role.EDITOR, "eve");
    String whenAbsent = editor.get("/v1/documents/a").error(404, "NOT_FOUND");
    admin.put(record("a", "secret", V, "user:ann"));
    assertThat(editor.get("/v1/documents/a").error(404, "NOT_FOUND")).isEqualTo(whenAbsent);
    assertThat(
            editor.call("PATCH", "/v1/documents/a", "{'acl':['everyone']}").error(404, "NOT_FOUND"))
        .isEqualTo(whenAbsent);
    assertThat(editor.call("DELETE", "/v1/documents/a", null).error(404, "NOT_FOUND"))
        .isEqualTo(whenAbsent);
    assertThat(editor.put(record("a", "secret", V, "everyone"))).isEqualTo("failed");
    assertThat(editor.get("/v1/documents").ok().path("documents")).isEmpty();
    assertThat(admin.reader("ann").get("/v1/documents/a").ok().path("text").asString())
        .isEqualTo("secret");
  }

  @Test
  void onlyADelegateReadsAsAnotherUser() {
    admin.put(record("a", "word", V, "group:hr"));
    String search = "{'query':'word','as':{'subject':'ann','groups':['hr']}}";
    admin.call("POST", "/v1/search", search).error(403, "FORBIDDEN");
    Client backEnd =
        node.client(
            new LocalTokens.Grant(List.of(admin.tenant()), Role.READER, null, List.of("hr"), true),
            Duration.ofHours(1));
    assertThat(backEnd.ids(search)).containsExactly("a");
    assertThat(backEnd.ids("{'query':'word','as':{'subject':'eve'}}")).isEmpty();
    backEnd.call("POST", "/v1/search", "{'query':'word','as':null}").error(400, "INVALID_REQUEST");
  }

  @Test
  void aDelegateGetsAndListsAsAnotherUser() {
    admin.put(List.of(record("a", "word", V, "group:hr"), record("b", "word", V, "user:eve")));
    Client backEnd =
        node.client(
            new LocalTokens.Grant(List.of(admin.tenant()), Role.READER, "eve", List.of(), true),
            Duration.ofHours(1));
    String asAnn = "?as=" + URLEncoder.encode("{\"subject\":\"ann\",\"groups\":[\"hr\"]}", UTF_8);

    assertThat(Client.strings(backEnd.get("/v1/documents" + asAnn).ok().path("documents"), "id"))
        .containsExactly("a");
    backEnd.get("/v1/documents/a" + asAnn).ok();
    backEnd.get("/v1/documents/b" + asAnn).error(404, "NOT_FOUND");
    for (String path : List.of("/v1/documents", "/v1/documents/b")) {
      admin.get(path + asAnn).error(403, "FORBIDDEN");
      for (String missing : List.of("?as", "?as=", "?as=null", "?as=ann")) {
        assertThat(backEnd.get(path + missing).error(400, "INVALID_REQUEST")).contains("`as`");
      }
    }
  }

  @Test
  void anAdminLearnsWhichClausesMatchAndNothingOfTheText() {
    admin.put(
        Client.json(
            "{'id':'a','title':'T','text':'word','vector':[1,0],'acl':[['group:staff'],['group:legal','user:bob']]}"));
    admin.call("PUT", "/v1/groups/staff", "{'members':['group:hr','group:legal']}").ok();
    admin.call("PUT", "/v1/groups/hr", "{'members':['user:ann','group:staff']}").ok();

    assertThat(admin.call("POST", "/v1/documents/a/access", "{'subject':'ann'}").ok())
        .isEqualTo(
            Client.json(
"""
{'version':%d,'id':'a','visible':false,'clauses':[
 {'principals':['group:staff'],'matches':true,'chain':['user:ann','group:hr','group:staff']},
 {'principals':['group:legal','user:bob'],'matches':false,'chain':[]}]}
"""
                    .formatted(admin.version())));
    JsonNode lawyer =
        admin.call("POST", "/v1/documents/a/access", "{'subject':'ann','groups':['legal']}").ok();
    assertThat(lawyer.path("visible").asBoolean()).isTrue();
    assertThat(lawyer.at("/clauses/0/chain")).hasToString("[\"group:legal\",\"group:staff\"]");
    assertThat(admin.reader("ann", "legal").find("word")).containsExactly("a");

    admin.setAcl("a");
    assertThat(admin.call("POST", "/v1/documents/a/access", "{}").ok().path("visible").asBoolean())
        .isFalse();
    admin.delete("a");
    admin.call("POST", "/v1/documents/a/access", "{}").error(404, "NOT_FOUND");
  }

  @Test
  void permissionsMetadataAndDeletionsNeedNeitherTheModelNorASegment() throws Exception {
    Client texts = node.textTenant();
    texts.put(
        List.of(
            record("a", "The first text."),
            record("b", "The second text."),
            record("c", "The third text.")));
    List<String> segments = TestCluster.shared().liveSegments(texts.tenant());
    try (Node withoutModel = TestCluster.shared().start(Map.of("GANNET_EMBEDDING_MODEL", "none"))) {
      Client cheap = texts.on(withoutModel);
      cheap.setAcl("a", "user:ann");
      assertThat(
              cheap.put(
                  record("b", "The second text.").set("metadata", Client.json("{'year':2020}"))))
          .isEqualTo("updated");
      cheap.delete("c");
    }
    assertThat(texts.find("text")).containsExactly("b");
    assertThat(texts.ids("{'query':'text','filter':{'field':'year','eq':2020}}"))
        .containsExactly("b");
    assertThat(
            TestCluster.shared().sql("select name from segments where tenant = ?", texts.tenant()))
        .isEqualTo(segments);
  }
}

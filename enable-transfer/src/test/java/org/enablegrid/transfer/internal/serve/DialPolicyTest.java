package org.enablegrid.transfer.internal.serve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.model.Subnet;
import org.enablegrid.transfer.internal.activity.Activity;
import org.enablegrid.transfer.internal.activity.AuditLog;
import org.enablegrid.transfer.internal.remote.foreign.Access;
import org.enablegrid.transfer.model.Credentials;
import org.enablegrid.transfer.model.Site;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Nothing here connects, and names are looked up in a table. */
class DialPolicyTest {
  private static final String REMOTE_CALLER = "198.51.100.7";

  @ParameterizedTest
  @CsvSource({
    "192.0.2.1, 198.51.100.7, , true",
    "169.254.169.254, 127.0.0.1, , false",
    "::ffff:169.254.169.254, 198.51.100.7, , false",
    "fe80::1, 198.51.100.7, , false",
    "127.0.0.1, 198.51.100.7, , false",
    "::1, 198.51.100.7, , false",
    "127.0.0.1, 127.0.0.1, , true",
    "0.0.0.0, 127.0.0.1, , false",
    "224.0.0.1, 127.0.0.1, , false",
    "192.0.2.1, 198.51.100.7, 192.0.2.0/24, true",
    "203.0.113.1, 198.51.100.7, 192.0.2.0/24, false",
    "127.0.0.1, 198.51.100.7, 127.0.0.0/8, true",
    "169.254.169.254, 198.51.100.7, 0.0.0.0/0, false",
    "169.254.0.1, 198.51.100.7, 128.0.0.0/1, false",
    "127.0.0.1, 198.51.100.7, 96.0.0.0/3, false",
    "fe80::1, 198.51.100.7, 8000::/1, false",
    "fe80::1, 198.51.100.7, fe80::/64, true"
  })
  void anAddressIsJudgedByItsKindTheCallerAndTheOperatorsNetworks(
      String address, String caller, String network, boolean allowed) {
    DialPolicy policy =
        new DialPolicy(
            network == null ? List.of() : List.of(Subnet.parse(network)), name -> numeric(address));

    Throwable refusal =
        catchThrowable(() -> policy.vet(Site.of("peer", "peer.example", ""), numeric(caller)[0]));

    assertThat(refusal == null).isEqualTo(allowed);
    Throwable ofUrl =
        catchThrowable(
            () ->
                policy.vet(
                    new InetSocketAddress(policy.resolver().addressesOf("peer.example")[0], 443),
                    numeric(caller)[0]));
    assertThat(ofUrl == null).isEqualTo(allowed);
  }

  @Test
  void onlyTheAllowedAddressesAreKeptAndNoNameIsLeftToLookUpAgain() throws IOException {
    DialPolicy policy =
        new DialPolicy(
            List.of(),
            name ->
                name.equals("mixed.example")
                    ? numeric("169.254.0.1", "192.0.2.1")
                    : numeric("127.0.0.1"));

    Site vetted =
        policy.vet(
            Site.of("peer", List.of("local.example", "mixed.example:99"), () -> ""),
            numeric(REMOTE_CALLER)[0]);

    assertThat(vetted.hosts()).containsExactly("192.0.2.1:99");
  }

  @Test
  void aThirdPartyCopyIsGuardedByThePolicyAndTheToken() throws IOException {
    DialPolicy policy =
        new DialPolicy(List.of(Subnet.parse("192.0.2.0/24")), name -> numeric("203.0.113.1"));
    Guards guards = new Guards(false, false, List.of(), null, 0, new AuditLog(null, () -> 0));
    Serving serving =
        new Serving(
            null, null, null, null, null, null, null, policy, Credentials.none(), null, guards);
    InetAddress client = numeric(REMOTE_CALLER)[0];
    Function<Grant, Rights> rights =
        grant -> Rights.of(serving, Activity.Protocol.WEBDAV, client, grant);
    Caller owner =
        new Caller(rights.apply(Grant.everything("a")), client, "", "", () -> true, null);
    Rights homebound = rights.apply(new Grant("b", "b", List.of(), null, false));
    try (Outbound outbound = new Outbound(serving)) {
      Access.Guard guard = outbound.accessFor(owner, Map.of(), false).guard();

      guard.vet(new InetSocketAddress(numeric("192.0.2.1")[0], 443));
      InetAddress outside = policy.resolver().addressesOf("peer.example")[0];
      assertThatThrownBy(() -> guard.vet(new InetSocketAddress(outside, 443)))
          .hasMessageContaining("dial-networks");
      assertThatThrownBy(
              () ->
                  outbound.accessFor(
                      new Caller(homebound, client, "", "", () -> true, null), Map.of(), false))
          .hasMessageContaining("may not have the server connect");
    }
  }

  private static InetAddress[] numeric(String... addresses) throws UnknownHostException {
    InetAddress[] parsed = new InetAddress[addresses.length];
    for (int i = 0; i < parsed.length; i++) {
      parsed[i] = InetAddress.getByName(addresses[i]);
    }
    return parsed;
  }
}

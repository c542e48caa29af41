package org.enablegrid.transfer.internal.remote.gridftp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.cert.CertificateException;
import java.util.List;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FtpTextTest {
  private static InputStream stream(String text) {
    return new ByteArrayInputStream(text.getBytes(ISO_8859_1));
  }

  private static Reply reply(String text) throws IOException {
    return Reply.read(stream(text + "\r\n"));
  }

  @Test
  void aReplyEndsOnlyWithItsOwnCodeAndASpace() throws IOException {
    InputStream in = stream("211-One\r\n 211 two\n200 three\r\n211-four\r\n211 End\r\n200\r\n");

    assertThat(Reply.read(in).lines())
        .containsExactly("One", " 211 two", "200 three", "four", "End");
    assertThat(Reply.read(in).code()).isEqualTo(200);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "213 12", "250-One\r\n", "250-One\r\n250 En"})
  void aTruncatedReplyIsNoReply(String text) {
    assertThatThrownBy(() -> Reply.read(stream(text))).isInstanceOf(EOFException.class);
  }

  @Test
  void aConnectionThatTheServersHostAbortedIsTriedAgain() throws IOException {
    Reply aborted = reply("500 globus_xio: System error in recv: Software caused connection abort");

    assertThat(Faults.refused("write", aborted).code())
        .isEqualTo(TransferException.Code.UNREACHABLE);
  }

  @Test
  void strangeAndEndlessRepliesAreRefused() {
    assertThatThrownBy(() -> reply("SSH-2.0-\u001b[2J")).hasMessageContaining("SSH-2.0-\\x1b[2J");
    assertThatThrownBy(() -> reply("220 " + "x".repeat(200_000)))
        .hasMessageContaining("a line of over");
    assertThatThrownBy(() -> reply("220-\r\n".repeat(200_000)))
        .hasMessageContaining("a reply of over");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a\nDELE b", "a\rb", "a\u00ff\u00fe"})
  void noCommandCarriesWhatAServerWouldMisread(String name) {
    assertThatThrownBy(() -> Command.on("RETR", FilePath.of(name.getBytes(ISO_8859_1))))
        .hasMessageContaining("rename it");
    assertThatThrownBy(() -> new Command("PASS " + name)).hasMessageEndingWith("in PASS");
  }

  @ParameterizedTest
  @CsvSource({
    "500 System error in open: No such file or directory, NOT_FOUND",
    "500 Cannot open /not found: Permission denied, PERMISSION_DENIED",
    "451 No space left on device, NO_SPACE",
    "426 Failure writing network stream, UNREACHABLE",
    "451 Input/output error, STORAGE"
  })
  void aRefusalGetsItsCode(String text, TransferException.Code code) throws IOException {
    assertThat(Faults.refused("read", FilePath.of("not found"), reply(text)).code())
        .isEqualTo(code);
  }

  @Test
  void factsAreReadInAnyCaseAndNamesKeepEveryByte() throws IOException {
    List<Entry> entries =
        Entry.ofListing(
            "Type=cdir; /data\r\ntype=FILE;SIZE=5000000000;Modify=20200229235959.25;UNIX.mode=0640;  a; b\nc \r\n"
                + "Type=dir;UNIX.slink=/up; loop\r\n",
            true);

    assertThat(entries).extracting(Entry::name).containsExactly(" a; b\nc ", "loop");
    FileInfo file = entries.get(0).info();
    assertThat(file.sizeBytes()).isEqualTo(5_000_000_000L);
    assertThat(file.modified()).isEqualTo("2020-02-29T23:59:59.250Z");
    assertThat(file.mode()).isEqualTo(0640);
    assertThat(entries.get(1).in(FilePath.ROOT).kind()).isEqualTo(FileInfo.Kind.LINK);
  }

  @Test
  void unixListingsAreRead() throws IOException {
    List<Entry> entries =
        Entry.ofListing(
            "total 8\ndrwxr-xr-x 2 0 0 4096 Jan  1 10:00 ..\n-rwsr-x--- 1 ann  users   12 Jan 01  2020  9 Feb 02 2021 x\n"
                + "lrwxrwxrwx 1 0 3 Dec 25 15:18 l -> sub\n",
            false);

    assertThat(entries).extracting(Entry::name).containsExactly(" 9 Feb 02 2021 x", "l");
    assertThat(entries.get(0).info().mode()).isEqualTo(0750);
    assertThat(entries.get(0).info().sizeBytes()).isEqualTo(12);
    assertThat(entries.get(1).linkTarget()).isEqualTo("sub");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "type=dir; ../up\r\n",
        "type=file;size=-1; a\r\n",
        "type=file; a\r\n",
        "type=dir;modify=20200230000000; a\r\n",
        "type=dir; cut sho"
      })
  void aBadListingIsRefused(String text) {
    assertThatThrownBy(() -> Entry.ofListing(text, true).get(0).in(FilePath.ROOT))
        .isInstanceOf(IOException.class);
  }

  @Test
  void stripesAreReadAndAnnouncedInOrder() throws IOException {
    InetAddress server = InetAddress.getByName("2001:db8::1");
    List<InetSocketAddress> stripes =
        DataAddresses.parse(
            reply("229-Striped\r\n 192,0,2,9,200,1\r\n 192,0,2,8,0,21\r\n229 End"), server);

    assertThat(DataAddresses.announce(stripes).line())
        .isEqualTo("SPOR 192,0,2,9,200,1 192,0,2,8,0,21");
    assertThat(
            DataAddresses.announce(DataAddresses.parse(reply("229 Extended (|||50000|)"), server))
                .line())
        .isEqualTo("EPRT |2|2001:db8:0:0:0:0:0:1|50000|");
    assertThatThrownBy(() -> DataAddresses.parse(reply("227 (1,2,3,4,5,256)"), server))
        .isInstanceOf(TransferException.class);
  }

  @ParameterizedTest
  @CsvSource({
    "192.0.2.2, true, 192.0.2.2",
    "192.0.2.2, false, 192.0.2.1",
    "127.0.0.1, true, 192.0.2.1",
    "169.254.0.1, true, 192.0.2.1",
    "10.0.0.1, true, 192.0.2.1"
  })
  void aServerCannotSendUsIntoOurOwnNetwork(String given, boolean hasNodes, String dialled)
      throws IOException {
    assertThat(
            DataAddresses.toDial(
                new InetSocketAddress(given, 5000), InetAddress.getByName("192.0.2.1"), hasNodes))
        .isEqualTo(new InetSocketAddress(dialled, 5000));
  }

  @Test
  void restartMarkersAddUp() throws IOException {
    RangeSet held = new RangeSet();
    held.addMarker(reply("111 Range Marker 0-10,40-50,20-30"));
    held.addMarker(reply("111 Range Marker 10-25"));

    assertThat(RangeSet.restart(held.ranges()).line()).isEqualTo("REST 0-30,40-50");
    assertThat(held.bytes()).isEqualTo(40);
  }

  @Test
  void badBlockHeadersAreRefused() {
    for (byte[] bytes :
        List.of(
            new byte[16],
            new BlockHeader(0, Long.MAX_VALUE, 1).toBytes(),
            new BlockHeader(BlockHeader.SUSPECT, 1, 0).toBytes())) {
      assertThatThrownBy(() -> BlockHeader.read(new ByteArrayInputStream(bytes)))
          .isInstanceOf(IOException.class);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "'CN=host/a.example.org,O=Grid', A.example.org, true",
    "CN=*.example.org, a.example.org, true",
    "CN=*.example.org, a.b.example.org, false",
    "'CN=123,CN=a.example.org', a.example.org, false",
    "CN=*.0.2.1, 192.0.2.1, false"
  })
  void aCertificateNamesItsHost(String subject, String host, boolean matches)
      throws CertificateException {
    assertThat(HostNames.matches(HostNames.ofSubject(subject).get(0), host)).isEqualTo(matches);
  }
}

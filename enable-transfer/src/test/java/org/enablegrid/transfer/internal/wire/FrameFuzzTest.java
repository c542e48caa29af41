package org.enablegrid.transfer.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.lang.reflect.Proxy;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.enablegrid.internal.net.KernelLimits;
import org.enablegrid.transfer.internal.endpoint.Carrier;
import org.enablegrid.transfer.internal.endpoint.Placement;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.trace.Event;
import org.enablegrid.transfer.internal.trace.Field;
import org.enablegrid.transfer.internal.trace.Kind;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.IfExists;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Selection;
import org.enablegrid.transfer.model.Site;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;
import org.junit.jupiter.params.provider.MethodSource;

/** One frame of the block protocol, without its length, as either end reads it. */
class FrameFuzzTest {
  private static final int HANDLE = 1;
  private static final Requests REQUESTS = ignoring(Requests.class);
  private static final Orders ORDERS = ignoring(Orders.class);
  private static final Carries CARRIES = ignoring(Carries.class);
  private static final Map<Integer, Reply> REPLIES = Map.of(HANDLE, ignoring(Reply.class));

  private static <T> T ignoring(Class<T> calls) {
    return calls.cast(
        Proxy.newProxyInstance(
            calls.getClassLoader(), new Class<?>[] {calls}, (proxy, method, arguments) -> null));
  }

  static Stream<byte[]> seeds() {
    FilePath path = FilePath.of("a/b");
    FileInfo file = FileInfo.of(path, FileInfo.Kind.FILE, 9, Instant.EPOCH, 0644);
    Site site = Site.of("a", "192.0.2.1:1", "grant");
    KernelLimits kernel = new KernelLimits(1, 2, 3, 4, "bbr", List.of("bbr"), 2);
    Terms terms = new Terms(Terms.Flow.TO_DIALLER, true, 0, -1, 0, 4, 100, 0, kernel);
    Hello hello = new Hello(SessionKey.draw(new SecureRandom()), 0, false, "t", "i", "d", terms);
    List<byte[]> frames = new ArrayList<>();
    frames.add(ByteBufUtil.getBytes(hello.toFrame()));
    frames.add(new Status(1, true, 2, List.of(new Status.Received(1, 2, 3))).toFrame());
    frames.add(new PathReport(1, 2, "bbr", "why", 3, 4, 5, Optional.empty()).toFrame());
    frames.add(
        EventFrames.toFrame(
            new ArrayDeque<>(List.of(new Event(Kind.TCP, 1, "a").with(Field.PEER, "b")))));
    Requests requests = new RequestWriter(frames::add);
    requests.list(HANDLE, List.of(path), 2);
    requests.openSink(HANDLE, new Placement(file, IfExists.SKIP, "claim"));
    requests.keep(HANDLE, new Range(1, 2), 3);
    new Carries.Writer(frames::add)
        .openLoad(HANDLE, new Carriage(site, true, true, 0, -1), new Carrier.Job(file, path, "m"));
    Feeding feeding = new Feeding("i", path, true, 0, List.of(new Feeding.Relay(site, path)));
    frames.add(feeding.write(new FrameWriter(Orders.FEED).number(HANDLE)).toFrame());
    frames.add(Reports.toFrame(HANDLE, new Report.Bypassed(Location.parse("a:b"), "why")));
    TransferRequest request =
        TransferRequest.sync(Location.parse("a:x/."), Location.parse("b:y/"))
            .withDeadline(Duration.ofSeconds(9))
            .withSelection(
                Selection.ALL
                    .withIncludes(List.of("*.[a-c]"))
                    .withPaths(List.of(path))
                    .withChecksums(Map.of(path, "0".repeat(32))));
    return Stream.concat(
        frames.stream().map(frame -> Arrays.copyOfRange(frame, Integer.BYTES, frame.length)),
        Stream.of(new Order("b", List.of(site), request).toBytes()));
  }

  @MethodSource("seeds")
  @FuzzTest
  void isUnderstoodOrMalformed(byte[] input) {
    try {
      read(input);
    } catch (MalformedFrameException | TransferException refused) {
      assertThat(refused.getMessage()).isNotBlank().doesNotContain("\u001b");
    }
    Order order;
    try {
      order = Order.parse(input);
    } catch (IllegalArgumentException refused) {
      return;
    }
    assertThat(Order.parse(order.toBytes()).asksTheSameAs(order)).isTrue();
  }

  private static void read(byte[] input) throws TransferException {
    FrameReader frame = new FrameReader(input);
    switch (frame.type()) {
      case FrameType.HELLO ->
          Hello.read(
              Unpooled.wrappedBuffer(
                  Unpooled.copyInt(input.length), Unpooled.wrappedBuffer(input)));
      case FrameType.STATUS -> Status.read(frame);
      case FrameType.REFUSED -> frame.failure();
      case FrameType.WELCOME -> frame.kernel();
      case FrameType.TUNED -> PathReport.read(frame);
      case FrameType.EVENTS -> EventFrames.read(frame);
      default -> {
        Replies.dispatch(new FrameReader(input), REPLIES);
        if (!Orders.dispatch(frame, ORDERS) && !Carries.dispatch(frame, CARRIES)) {
          Requests.dispatch(frame, REQUESTS);
        }
      }
    }
  }
}

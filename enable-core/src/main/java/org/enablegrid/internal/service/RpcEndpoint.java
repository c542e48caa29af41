package org.enablegrid.internal.service;

import java.io.IOException;
import java.net.InetAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Supplier;
import org.enablegrid.internal.advice.PlainAdvice;
import org.enablegrid.internal.advice.PlainNetInfo;
import org.enablegrid.internal.history.PathKey;
import org.enablegrid.internal.history.SampleCodec;
import org.enablegrid.internal.net.Auditor;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.internal.net.HttpCall;
import org.enablegrid.internal.net.HttpReply;
import org.enablegrid.internal.net.HttpRoute;
import org.enablegrid.internal.net.Strangers;
import org.enablegrid.internal.net.TokenAuthority;
import org.enablegrid.internal.net.TokenException;
import org.enablegrid.internal.rpc.AdviceCodec;
import org.enablegrid.internal.rpc.RpcFault;
import org.enablegrid.internal.rpc.XmlRpc;
import org.enablegrid.internal.util.Addresses;
import org.enablegrid.internal.util.Futures;
import org.enablegrid.internal.util.Struct;
import org.enablegrid.internal.util.Units;
import org.enablegrid.model.Direction;
import org.enablegrid.model.Measurement;
import org.enablegrid.model.NetInfo;
import org.enablegrid.model.Observation;
import org.jspecify.annotations.Nullable;

/**
 * The XML-RPC methods. Anyone may ask about their own address, and that is answered on the event
 * loop; all else needs a token, in TLS, and may block.
 */
final class RpcEndpoint implements HttpRoute {
  private static final String METHODS =
      "enable.getBufferSize, getAdvice, getNetInfo, report, addHost, removeHost, listHosts and listPaths";
  private static final List<String> REPORT =
      List.of(
          "host",
          "direction",
          "bytes",
          "seconds",
          "rtt_ms",
          "bottleneck_mbps",
          "loss_rate",
          "streams");
  private static final List<String> CHANGING = List.of("enable.addHost", "enable.removeHost");
  private static final int MAX_LISTED_PATHS = 20_000;

  private interface Step {
    CompletableFuture<Object> run() throws IOException;
  }

  private final AdviceService service;
  private final @Nullable TokenAuthority tokens;
  private final Supplier<Auditor> auditor;
  private final XmlRpc xml = new XmlRpc();

  RpcEndpoint(AdviceService service, @Nullable TokenAuthority tokens, Supplier<Auditor> auditor) {
    this.auditor = auditor;
    this.service = service;
    this.tokens = tokens;
  }

  /** Loads the XML machinery, which would otherwise hold up the first caller and its loop. */
  void warmUp() throws RpcFault {
    xml.readCall(
        xml.writeCall(
            new XmlRpc.Call("", List.of(SampleCodec.encode(service.adviser().kernel())))));
  }

  @Override
  public CompletionStage<HttpReply> answer(HttpCall http) {
    if (!http.method().equals("POST")) {
      return CompletableFuture.completedFuture(HttpReply.text(405, "POST an XML-RPC call here"));
    }
    byte[] document = new byte[http.body().remaining()];
    http.body().get(document);
    PaddedReply reply = new PaddedReply(http);
    return attempt(() -> audited(http, reply, xml.readCall(document)))
        .thenApply(
            value ->
                value instanceof RpcFault fault ? xml.writeFault(fault) : xml.writeResponse(value))
        .thenCompose(reply::finish);
  }

  private CompletableFuture<Object> audited(HttpCall http, PaddedReply reply, XmlRpc.Call call)
      throws IOException {
    Struct options = options(call.parameters());
    String subject = (call.method() + " " + options.text("host", "")).strip();
    Grant grant = grant(http, subject);
    try {
      return dispatch(http, reply, call, options, grant)
          .thenApply(
              value -> {
                if (CHANGING.contains(call.method()) && !(value instanceof RpcFault)) {
                  auditor.get().note(http, grant, subject, null);
                }
                return value;
              });
    } catch (RpcFault fault) {
      if (fault.code() == RpcFault.NEEDS_TOKEN || fault.code() == RpcFault.FORBIDDEN) {
        auditor.get().note(http, grant, subject, Futures.describe(fault));
      }
      throw fault;
    }
  }

  private CompletableFuture<Object> dispatch(
      HttpCall http, PaddedReply reply, XmlRpc.Call call, Struct options, @Nullable Grant grant)
      throws IOException {
    return switch (call.method()) {
      case "enable.getBufferSize" ->
          ask(http, reply, grant, options, info -> PlainAdvice.bufferSize(info.advice()));
      case "enable.getAdvice" ->
          ask(http, reply, grant, options, info -> AdviceCodec.encode(info.advice()));
      case "enable.getNetInfo" -> ask(http, reply, grant, options, this::withKernel);
      case "enable.report" -> privileged(grant, () -> report(http, options));
      case "enable.addHost" ->
          privileged(
              grant,
              () -> {
                service
                    .hosts()
                    .add(AdviceCodec.host(options.allowOnly(List.of("host", "tests", "period_s"))));
                return done(true);
              });
      case "enable.removeHost" ->
          privileged(grant, () -> done(service.hosts().remove(options.text("host"))));
      case "enable.listHosts" ->
          observing(
              grant, () -> done(service.hosts().list().stream().map(AdviceCodec::encode).toList()));
      case "enable.listPaths" -> observing(grant, this::listPaths);
      default ->
          throw new RpcFault(RpcFault.NOT_FOUND, "there is no such method; there are " + METHODS);
    };
  }

  /** Every method takes a host, a struct, both or neither. */
  private static Struct options(List<?> parameters) {
    Map<Object, Object> options = new HashMap<>();
    for (int i = 0; i < parameters.size(); i++) {
      if (i == 0 && parameters.get(i) instanceof String host) {
        options.put("host", host);
      } else if (i == parameters.size() - 1
          && i <= 1
          && parameters.get(i) instanceof Map<?, ?> members) {
        options.putAll(members);
      } else {
        throw new IllegalArgumentException(
            "pass a host's name, a struct of options, both or neither");
      }
    }
    return Struct.of(options);
  }

  private CompletableFuture<Object> ask(
      HttpCall http,
      PaddedReply reply,
      @Nullable Grant grant,
      Struct options,
      Function<NetInfo, Object> form)
      throws IOException {
    InetAddress caller = http.caller().getAddress();
    String host = options.allowOnly(Inquiry.OPTIONS).text("host", "");
    if (host.isEmpty() || Addresses.literal(host).equals(Optional.of(caller))) {
      if (grant != null) {
        service.gate().vouchFor(caller, service.nowMillis());
      }
      Inquiry inquiry = new Inquiry(service, http.local().getAddress(), caller, options);
      return inquiry
          .aboutCaller(http.tcp(), reply)
          .thenApply(tested -> form.apply(inquiry.answer()));
    }
    boolean mayProbe = grant != null && grant.mayAdvise();
    return observing(
        grant,
        () -> {
          PathKey path = service.hosts().pathTo(host);
          Inquiry inquiry = new Inquiry(service, path.local(), path.remote(), options);
          return inquiry.aboutOther(mayProbe).thenApply(tested -> form.apply(inquiry.answer()));
        });
  }

  private Object withKernel(NetInfo info) {
    Map<String, Object> members = AdviceCodec.encode(info);
    members.put("kernel", SampleCodec.encode(service.adviser().kernel()));
    return members;
  }

  private CompletableFuture<Object> report(HttpCall http, Struct options) throws IOException {
    PathKey path =
        options.allowOnly(REPORT).has("host")
            ? service.hosts().pathTo(options.text("host"))
            : new PathKey(http.local().getAddress(), http.caller().getAddress(), Direction.SEND);
    Observation transfer =
        Observation.of(
            path.local(),
            path.remote(),
            Inquiry.direction(options).reversed(),
            (long) options.number("bytes"),
            Units.ofMillis(1000 * options.number("seconds")));
    Measurement.Builder figures = SampleCodec.measurement(options).toBuilder();
    transfer.measurement().throughputBitsPerSecond().ifPresent(figures::throughputBitsPerSecond);
    service.report(PathKey.of(transfer), figures.build(), transfer.bytes());
    return done(true);
  }

  private CompletableFuture<Object> listPaths() {
    List<NetInfo> paths = service.paths();
    return done(
        paths.stream()
            .skip(Math.max(0, paths.size() - MAX_LISTED_PATHS))
            .map(
                info ->
                    AdviceCodec.encode(
                        new PlainNetInfo(
                            info.local(),
                            info.remote(),
                            info.direction(),
                            info.advice(),
                            List.of())))
            .toList());
  }

  private @Nullable Grant grant(HttpCall http, String subject) throws RpcFault {
    String token = http.bearerToken();
    if (token == null) {
      return null;
    }
    if (!http.encrypted() || tokens == null) {
      auditor.get().note(http, null, subject, "a token came in the clear");
      throw new RpcFault(
          RpcFault.FORBIDDEN, "a token is accepted only over HTTPS; use https:// on the same port");
    }
    try {
      Grant grant = tokens.verify(token);
      Strangers.trust(http.channel());
      return grant;
    } catch (TokenException e) {
      auditor.get().note(http, e.grant(), subject, Futures.describe(e));
      throw new RpcFault(RpcFault.NEEDS_TOKEN, Futures.describe(e));
    }
  }

  private CompletableFuture<Object> privileged(@Nullable Grant grant, Step step) throws RpcFault {
    if (grant != null && grant.mayObserve() && !grant.mayAdvise()) {
      throw new RpcFault(
          RpcFault.FORBIDDEN, "this token may only read advice; use one that may manage it");
    }
    return observing(grant, step);
  }

  private CompletableFuture<Object> observing(@Nullable Grant grant, Step step) throws RpcFault {
    if (grant == null) {
      throw new RpcFault(
          RpcFault.NEEDS_TOKEN,
          "without a token you can ask only about your own address; name no host, or send the site's token over HTTPS");
    }
    if (!grant.mayObserve()) {
      throw new RpcFault(
          RpcFault.FORBIDDEN,
          "this token does not cover the advice service; use the site's own token");
    }
    return done(true).thenComposeAsync(ready -> attempt(step), service.answering());
  }

  /** Runs a step; what it refuses becomes a fault, as the value. */
  private static CompletableFuture<Object> attempt(Step step) {
    try {
      return step.run();
    } catch (RpcFault fault) {
      return done(fault);
    } catch (IOException | IllegalArgumentException e) {
      return done(new RpcFault(RpcFault.BAD_REQUEST, Futures.describe(e)));
    }
  }

  private static CompletableFuture<Object> done(Object value) {
    return CompletableFuture.completedFuture(value);
  }
}

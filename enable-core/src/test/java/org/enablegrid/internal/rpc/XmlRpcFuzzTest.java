package org.enablegrid.internal.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.enablegrid.internal.history.SampleCodec;
import org.enablegrid.internal.util.Struct;
import org.enablegrid.testing.Fixtures;
import org.junit.jupiter.params.provider.MethodSource;

/** Calls, responses and faults, and the structs in them. */
class XmlRpcFuzzTest {
  private static final XmlRpc XML = new XmlRpc();

  static Stream<byte[]> seeds() {
    Map<String, Object> info =
        new HashMap<>(SampleCodec.encode(Fixtures.sample("192.0.2.7", 9, 45)));
    info.putAll(
        Map.of("buffer_bytes", 0, "streams", 2, "source", "cache", "age_s", 1.5, "reason", "é"));
    info.put("results", List.of(Map.of("test", "hops", "route", List.of("192.0.2.9"))));
    Map<String, Object> options =
        Map.of("host", "a", "period_s", 60, "kernel", SampleCodec.encode(Fixtures.STOCK));
    return Stream.of(
        XML.writeResponse(info),
        XML.writeCall(new XmlRpc.Call("enable.addHost", List.of(true, new byte[3], options))),
        XML.writeFault(new RpcFault(RpcFault.BAD_REQUEST, "no")));
  }

  @MethodSource("seeds")
  @FuzzTest
  void givesValuesOrAFaultThatCanBeSent(byte[] input) throws RpcFault {
    try {
      for (Object parameter : XML.readCall(input).parameters()) {
        if (parameter instanceof Map) {
          SampleCodec.kernel(Struct.of(parameter));
          AdviceCodec.encode(AdviceCodec.host(Struct.of(parameter)));
        }
      }
    } catch (RpcFault | IllegalArgumentException refused) {
      assertCanBeSent(refused);
    }
    try {
      AdviceCodec.encode(AdviceCodec.netInfo(Struct.of(XML.readResponse(input))));
    } catch (RpcFault | IllegalArgumentException refused) {
      assertThat(refused.getMessage()).isNotNull();
    }
  }

  private static void assertCanBeSent(Exception refusal) {
    byte[] fault = XML.writeFault(new RpcFault(RpcFault.NOT_FOUND, refusal.getMessage()));
    try {
      throw new AssertionError("a fault was read as " + XML.readResponse(fault));
    } catch (RpcFault read) {
      assertThat(read.code()).as(read.getMessage()).isEqualTo(RpcFault.NOT_FOUND);
    }
  }
}

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.enablegrid.transfer.TransferServer;
import org.enablegrid.transfer.storage.LocalStorage;
import org.enablegrid.transfer.storage.ReadableFile;
import org.enablegrid.transfer.storage.Storage;

/** Serves ROOT with the key in HOME, through a Storage that moves only so many BYTES a second. */
public final class ThrottledServer {
  private final long bytesPerSecond;
  private long freeAtNanos = System.nanoTime();

  private ThrottledServer(long bytesPerSecond) {
    this.bytesPerSecond = bytesPerSecond;
  }

  public static void main(String[] arguments) throws Exception {
    Storage disk = LocalStorage.open(Path.of(arguments[0]));
    Object throttled = new ThrottledServer(Long.parseLong(arguments[2])).wrap(Storage.class, disk);
    TransferServer.builder()
        .stateDirectory(Path.of(arguments[1]))
        .storage((Storage) throttled)
        .build()
        .start();
    Thread.currentThread().join();
  }

  /** Delays each read and write, of the files that it opens too. */
  private Object wrap(Class<?> type, Object target) {
    return Proxy.newProxyInstance(
        type.getClassLoader(),
        new Class<?>[] {type},
        (proxy, method, arguments) -> {
          ByteBuffer data = arguments != null && arguments[0] instanceof ByteBuffer it ? it : null;
          int before = data == null ? 0 : data.remaining();
          Object result;
          try {
            result = method.invoke(target, arguments);
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
          if (data != null) {
            TimeUnit.NANOSECONDS.sleep(reserve(before - data.remaining()));
          }
          return result instanceof ReadableFile ? wrap(method.getReturnType(), result) : result;
        });
  }

  private synchronized long reserve(long bytes) {
    long nowNanos = System.nanoTime();
    freeAtNanos = Math.max(freeAtNanos, nowNanos) + bytes * 1_000_000_000 / bytesPerSecond;
    return freeAtNanos - nowNanos;
  }
}

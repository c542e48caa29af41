package org.enablegrid.transfer.internal.dav;

import java.util.Optional;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;

/** MKCOL, MOVE and DELETE: the methods that change names and move no data. */
final class Names {
  private Names() {}

  static void makeDirectory(Call call) throws TransferException {
    FilePath path = call.path();
    call.visit().check(path, Grant.Verb.CREATE);
    if (call.exchange().bodyBytes() != 0) {
      call.refuse(415, "MKCOL takes no body");
      return;
    }
    call.then(
        call.files().stat(path),
        found -> {
          if (found.isPresent()) {
            call.refuse(405, path + " already exists");
          } else {
            withParent(
                call,
                path,
                () -> call.then(call.files().createDirectories(path), made -> call.succeed(201)));
          }
        });
  }

  static void move(Call call) {
    String destination = call.headers().get("Destination");
    if (destination == null) {
      throw new IllegalArgumentException("MOVE needs the new name in a Destination header");
    }
    FilePath to = RequestPaths.decode(destination);
    boolean replace = call.overwrites();
    call.note("to " + to);
    if (isElsewhere(destination, call.headers().get("Host", ""))) {
      call.refuse(502, "MOVE stays within this server; use COPY, then DELETE");
      return;
    }
    call.withEntry(
        entry -> {
          if (Validators.admit(call, Optional.of(entry))) {
            withParent(call, to, () -> rename(call, to, replace));
          }
        });
  }

  private static void rename(Call call, FilePath to, boolean replace) {
    call.loop()
        .when(
            call.visit().move(call.path(), to, replace),
            replaced -> call.succeed(replaced ? 204 : 201),
            why -> {
              if (!replace && why.code() == TransferException.Code.ALREADY_EXISTS) {
                call.refuse(412, why.getMessage());
              } else {
                call.fail(why);
              }
            });
  }

  static void delete(Call call) throws TransferException {
    call.visit().check(call.path(), Grant.Verb.DELETE);
    call.withEntry(
        entry -> {
          if (Validators.admit(call, Optional.of(entry))) {
            call.then(call.files().delete(call.path(), true), deleted -> call.succeed(204));
          }
        });
  }

  /** A parent that the token could not make is taken as given: it may not even look there. */
  private static void withParent(Call call, FilePath path, Runnable next) {
    if (!call.visit().allows(path.parent(), Grant.Verb.CREATE)) {
      next.run();
      return;
    }
    call.then(
        call.files().stat(path.parent()),
        parent -> {
          if (parent.isPresent()) {
            next.run();
          } else {
            call.refuse(409, path.parent() + " does not exist; make it first");
          }
        });
  }

  /** Clients differ in whether they write the default port, and in their name for the scheme. */
  static boolean isElsewhere(String url, String host) {
    if (url.startsWith("/") || url.startsWith("?")) {
      return false;
    }
    String authority = url.split("/", 4)[2];
    return !withoutDefaultPort(authority).equalsIgnoreCase(withoutDefaultPort(host));
  }

  private static String withoutDefaultPort(String authority) {
    return authority.replaceFirst(":443$", "");
  }
}

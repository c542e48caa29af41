package org.enablegrid.transfer.internal.remote.gridftp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.Socket;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.endpoint.Listing;
import org.enablegrid.transfer.model.ChecksumAlgorithm;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;

/** What a session can learn of a server's files, and do to them, without moving one. */
final class FileTree {
  /** Ends the name of a file that is being uploaded, as at a site that runs Enable. */
  static final String PART_SUFFIX = ".egrid-part";

  private static final int MAX_LISTING_BYTES = 256 << 20;

  /** Commands that are sent before any reply is read. So few cannot fill a socket's buffer. */
  private static final int BATCH = 200;

  private final Session session;

  FileTree(Session session) {
    this.session = session;
  }

  Optional<FileInfo> stat(FilePath path) throws IOException {
    return entryIn(path, session.control.ask(statCommands(path)))
        .map(entry -> entry.info().withPath(path));
  }

  /** Without MLST, a file is what has a size, and a directory what can be entered. */
  List<Command> statCommands(FilePath path) throws TransferException {
    return session.features.has("MLST")
        ? List.of(Command.on("MLST", path))
        : List.of(Command.on("SIZE", path), Command.on("MDTM", path), Command.on("CWD", path));
  }

  /** Reads the replies to {@link #statCommands} that have been sent. */
  Optional<FileInfo> readStat(FilePath path) throws IOException {
    List<Reply> replies = new ArrayList<>();
    for (int left = statCommands(path).size(); left > 0; left--) {
      replies.add(session.control.readFinal());
    }
    return entryIn(path, replies).map(entry -> entry.info().withPath(path));
  }

  private Optional<Entry> entryIn(FilePath path, List<Reply> replies) throws IOException {
    Reply first = replies.get(0);
    if (replies.size() > 1) {
      boolean directory = !replies.get(2).isRefusal();
      if (!directory && first.isRefusal()) {
        return Optional.empty();
      }
      FileInfo.Kind kind = directory ? FileInfo.Kind.DIRECTORY : FileInfo.Kind.FILE;
      FileInfo info =
          FileInfo.of(
              path, kind, directory ? 0 : size(first), time(replies.get(1)), Entry.usualMode(kind));
      return Optional.of(new Entry("", info, false, ""));
    }
    if (!first.isRefusal()) {
      return Optional.of(Entry.ofFacts(first.lines().get(Math.min(1, first.lines().size() - 1))));
    }
    TransferException failure = Faults.refused("look at", path, first);
    if (Faults.mayMeanAbsent(first, failure)) {
      return Optional.empty();
    }
    throw failure;
  }

  private static long size(Reply reply) throws TransferException {
    if (!reply.text().matches("\\d{1,18}")) {
      throw Faults.malformed("the size", reply.text());
    }
    return Long.parseLong(reply.text());
  }

  private static Instant time(Reply reply) throws TransferException {
    return reply.isRefusal() ? Instant.EPOCH : Entry.parseTime(reply.text());
  }

  /** What a directory holds, by name, without unfinished uploads. */
  List<FileInfo> list(FilePath directory) throws IOException {
    List<Entry> entries = entries(directory);
    entries.removeIf(entry -> entry.name().startsWith(".") && entry.name().endsWith(PART_SUFFIX));
    List<FileInfo> found = new ArrayList<>();
    for (Entry entry : entries) {
      found.add(entry.in(directory));
    }
    for (int start = 0; !session.features.has("MLST") && start < found.size(); start += BATCH) {
      complete(found.subList(start, Math.min(found.size(), start + BATCH)));
    }
    found.sort(Comparator.comparing(FileInfo::path));
    return found;
  }

  /** Asks for what LIST does not tell: exact times, and what links lead to. */
  private void complete(List<FileInfo> batch) throws IOException {
    List<Command> commands = new ArrayList<>();
    for (FileInfo info : batch) {
      if (Command.canName(info.path())) {
        commands.addAll(List.of(Command.on("SIZE", info.path()), Command.on("MDTM", info.path())));
      }
    }
    Iterator<Reply> replies = session.control.ask(commands).iterator();
    for (int i = 0; i < batch.size(); i++) {
      FileInfo info = batch.get(i);
      if (Command.canName(info.path())) {
        Reply size = replies.next();
        Reply time = replies.next();
        boolean link = info.kind() == FileInfo.Kind.LINK;
        if (!size.isRefusal() && (link || info.kind() == FileInfo.Kind.FILE)) {
          int mode = link ? Entry.usualMode(FileInfo.Kind.FILE) : info.mode();
          batch.set(i, FileInfo.of(info.path(), FileInfo.Kind.FILE, size(size), time(time), mode));
        }
      }
    }
  }

  private List<Entry> entries(FilePath directory) throws IOException {
    boolean facts = session.features.has("MLST");
    Function<Reply, TransferException> refusal = reply -> Faults.refused("list", directory, reply);
    // LIST would take its argument for a pattern.
    Reply entered = facts ? null : session.control.ask(Command.on("CWD", directory));
    if (entered != null && entered.isRefusal()) {
      throw refusal.apply(entered);
    }
    Command command = facts ? Command.on("MLSD", directory) : new Command("LIST -a");
    Socket data = session.beginStream(List.of(command), 0, refusal);
    byte[] bytes = data.getInputStream().readNBytes(MAX_LISTING_BYTES);
    Reply end = session.endStream();
    if (bytes.length == MAX_LISTING_BYTES) {
      throw new TransferException(
          TransferException.Code.INVALID,
          "the listing of /"
              + directory
              + " is over "
              + MAX_LISTING_BYTES
              + " bytes; copy its parts");
    }
    if (end.isRefusal()) {
      throw refusal.apply(end);
    }
    // vsftpd reports success where it may not read. An empty listing would let a sync delete all.
    if (end.text().contains("failed to open")) {
      throw new TransferException(
          TransferException.Code.PERMISSION_DENIED,
          "the server may not list /" + directory + "; ask the site for the right");
    }
    return Entry.ofListing(new String(bytes, ISO_8859_1), facts);
  }

  /** Makes a directory and its parents. */
  void createDirectories(FilePath path) throws IOException {
    if (path.isRoot()) {
      return;
    }
    Reply made = session.control.ask(Command.on("MKD", path));
    if (!made.isRefusal() || isDirectory(path)) {
      return;
    }
    if (stat(path.parent()).isEmpty()) {
      createDirectories(path.parent());
    }
    // Another session may have made the parent meanwhile, or the directory itself.
    made = session.control.ask(Command.on("MKD", path));
    if (made.isRefusal() && !isDirectory(path)) {
      throw Faults.refused("make", path, made);
    }
  }

  private boolean isDirectory(FilePath path) throws IOException {
    FileInfo found = stat(path).orElse(null);
    if (found != null && found.kind() != FileInfo.Kind.DIRECTORY) {
      throw new TransferException(
          TransferException.Code.ALREADY_EXISTS,
          "/" + path + " is a file; remove it or choose another name");
    }
    return found != null;
  }

  /** DELE comes first, as it removes a link where a look would see the directory behind it. */
  void delete(FilePath path, boolean recursive) throws IOException {
    if (path.isRoot()) {
      throw new IllegalArgumentException("cannot remove a server's root; name what it holds");
    }
    Reply reply = session.control.ask(Command.on("DELE", path));
    if (!reply.isRefusal()) {
      return;
    }
    Entry found =
        entryIn(path, session.control.ask(statCommands(path)))
            .orElseThrow(() -> Failures.notFound("/" + path));
    if (found.info().kind() != FileInfo.Kind.DIRECTORY || found.isLink()) {
      throw Faults.refused("remove", path, reply);
    }
    removeDirectory(path, recursive ? Listing.MAX_DEPTH : 0);
  }

  private void removeDirectory(FilePath path, int depth) throws IOException {
    for (Entry entry : depth > 0 ? entries(path) : List.<Entry>of()) {
      FilePath child = path.resolve(entry.component());
      if (entry.info().kind() == FileInfo.Kind.DIRECTORY && !entry.isLink()) {
        removeDirectory(child, depth - 1);
      } else {
        order("DELE", "remove", child);
      }
    }
    order("RMD", "remove", path);
  }

  private void order(String verb, String action, FilePath path) throws IOException {
    Reply reply = session.control.ask(Command.on(verb, path));
    if (reply.isRefusal()) {
      throw Faults.refused(action, path, reply);
    }
  }

  /** Replaces what has the new name. */
  void rename(FilePath from, FilePath to) throws IOException {
    for (Reply reply :
        session.control.ask(List.of(Command.on("RNFR", from), Command.on("RNTO", to)))) {
      if (reply.isRefusal()) {
        throw Faults.refused("give its name to", to, reply);
      }
    }
  }

  /** Sets a time and a mode, as far as the server allows. */
  void setAttributes(FilePath path, FileInfo like) throws IOException {
    // vsftpd has no MFMT, but takes a time before MDTM's name.
    String verb = session.features.has("MFMT") ? "MFMT " : "MDTM ";
    List<Command> commands = new ArrayList<>();
    if (!like.modified().equals(Instant.EPOCH)) {
      commands.add(Command.on(verb + Entry.formatTime(like.modified()), path));
    }
    commands.add(Command.on("SITE CHMOD 0" + Integer.toOctalString(like.mode() & 0777), path));
    session.control.ask(commands);
  }

  static Command checksumCommand(FilePath path, ChecksumAlgorithm algorithm)
      throws TransferException {
    return Command.on("CKSM " + algorithm.name() + " 0 -1", path);
  }

  /** In lower-case hex. */
  String checksum(FilePath path, ChecksumAlgorithm algorithm) throws IOException {
    session.control.send(List.of(checksumCommand(path, algorithm)));
    Reply reply = session.readPatiently();
    if (reply.isRefusal()) {
      throw Faults.refused("sum", path, reply);
    }
    return digitsOf(reply);
  }

  /** Empty if the server has none, or will not tell, as for a drop box. */
  String adler32(FilePath path) throws IOException {
    if (!session.features.hasChecksum(ChecksumAlgorithm.ADLER32)) {
      return "";
    }
    session.control.send(List.of(checksumCommand(path, ChecksumAlgorithm.ADLER32)));
    return readAdler32();
  }

  /** As {@link #adler32}, when the command has been sent. */
  String readAdler32() throws IOException {
    Reply reply = session.readPatiently();
    return reply.isRefusal() ? "" : digitsOf(reply);
  }

  /** Some servers leave out leading zeros. */
  private static String digitsOf(Reply reply) throws TransferException {
    String digits = reply.text().toLowerCase(Locale.ROOT);
    if (!digits.matches("[0-9a-f]{1,128}")) {
      throw Faults.malformed("the checksum", digits);
    }
    return "0".repeat(Math.floorMod(-digits.length(), 8)) + digits;
  }
}

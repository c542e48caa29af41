package org.enablegrid.transfer.cli;

import java.util.ArrayList;
import java.util.List;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.jspecify.annotations.Nullable;

/** The file of {@code --files-from}: names, or a receipt, of which what is left to do is taken. */
final class FileList implements ListFile.Entries {
  private final ListedPaths parser;
  private final List<FilePath> paths = new ArrayList<>();
  private @Nullable Boolean isReceipt;

  FileList(Location source) {
    this.parser = new ListedPaths(source);
  }

  List<FilePath> paths() {
    return paths;
  }

  @Override
  public void line(String text) {
    if (isReceipt == null) {
      isReceipt = text.startsWith("{") && text.contains("\"outcome\"");
    }
    if (isReceipt) {
      Receipt.unfinished(text).ifPresent(this::exact);
    } else {
      exact(text.startsWith("\"") ? unquoted(text) : text);
    }
  }

  /** A spreadsheet quotes a name that holds a comma. */
  private static String unquoted(String text) {
    List<String> fields = Manifest.split(text, '\t');
    return fields.size() == 1 ? fields.get(0) : text;
  }

  @Override
  public void exact(String text) {
    paths.add(parser.parse(text));
  }
}

package org.enablegrid.transfer.cli;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.enablegrid.transfer.replica.SiteMode;
import org.jspecify.annotations.Nullable;

/** Every command, in the order of the help. Only the one that runs is loaded. */
enum Commands {
  DEMO("demo", "Run the whole job on this machine, with no set-up."),
  SERVE("serve", "Serve advice, and the files under a root, in the foreground."),
  SSH_SERVE("ssh-serve", "Serve one ssh:// client; egrid runs this itself."),
  SITE_ADD("site add", "Name a site and keep its token."),
  SITE_LIST("site list", "List the sites."),
  SITE_REMOVE("site remove", "Forget a site and its token."),
  SITE_PAUSE("site pause", "Keep rules and jobs away from a site."),
  SITE_DRAIN("site drain", "Have the rules met without a site."),
  SITE_RESUME("site resume", "End a site's pause or drain."),
  SITE_LIMIT("site limit", "Limit the jobs at a site or on a link."),
  TOKEN_CREATE("token create", "On a server: print a token with narrower rights."),
  TOKEN_LIST("token list", "On a server: list the tokens and their rights."),
  TOKEN_REVOKE("token revoke", "On a server: revoke a token, and stop its transfers."),
  CP("cp", "Copy files and trees, tuned, verified and resumable."),
  SYNC("sync", "Make a directory's contents equal another's, moving only what differs."),
  CHECK("check", "Compare files and trees by checksum, moving no data."),
  REPLICATE("replicate", "Copy a file or tree to several sites, which feed one another."),
  LS("ls", "List a directory."),
  RM("rm", "Remove files and trees."),
  MKDIR("mkdir", "Make directories, with their parents."),
  CHECKSUM("checksum", "Print checksums, computed where the files are."),
  RULE_ADD("rule add", "Say how many copies a file or tree is to have, and where."),
  RULE_LIST("rule list", "List the rules, their backlog and what is stuck."),
  RULE_REMOVE("rule remove", "End a rule, and keep its copies."),
  RECONCILE("reconcile", "Make and repair copies until the rules are met."),
  AUDIT("audit", "Checksum replicas, and name what is missing, damaged or unknown."),
  RESOLVE("resolve", "Pick the version of files in conflict."),
  PRUNE("prune", "Delete the replicas that no rule needs."),
  WHERE("where", "List a file's replicas, fastest first."),
  JOBS("jobs", "List the jobs."),
  JOBS_FOLLOW("jobs follow", "Show a job until it ends."),
  JOBS_CANCEL("jobs cancel", "Stop a job."),

  CATALOG_MOVE("catalog move", "Move the catalogue to another database."),
  CATALOG_FORGET("catalog forget", "Drop files or replicas from the catalogue alone."),
  ADVISE("advise", "Say how to tune TCP for the path to a host."),
  DOCTOR("doctor", "Say what limits the path to a site, and how to fix it."),
  WRAP("wrap", "Run another transfer tool with advised flags."),
  TRACE("trace", "Say what a trace shows: the limit, the flows, and where blocks waited."),
  TRACE_EXPORT("trace export", "Print a trace as a NetLogger log."),
  TRACE_REPLAY("trace replay", "Repeat a trace's requests, as a load test."),
  REPORT("report", "Draw a trace as one HTML page."),
  WATCH("watch", "Follow other programs' TCP flows, and say what limits each."),
  PATHS("paths", "Show what is known of paths, with ages and aggregates."),
  MONITOR_ADD("monitor add", "Have a server test a host regularly."),
  MONITOR_LIST("monitor list", "List the hosts that a server tests."),
  MONITOR_REMOVE("monitor remove", "Have a server stop testing a host.");

  private final String title;
  private final String summary;

  Commands(String title, String summary) {
    this.title = title;
    this.summary = summary;
  }

  Command create() {
    return switch (this) {
      case DEMO -> new DemoCommand();
      case SERVE -> new ServeCommand();
      case SSH_SERVE -> new SshServeCommand();
      case SITE_ADD -> new SiteAddCommand();
      case SITE_LIST -> new SiteListCommand();
      case SITE_REMOVE -> new SiteRemoveCommand();
      case SITE_PAUSE -> new SitePolicyCommands.SetMode(SiteMode.PAUSED);
      case SITE_DRAIN -> new SitePolicyCommands.SetMode(SiteMode.DRAINING);
      case SITE_RESUME -> new SitePolicyCommands.SetMode(SiteMode.ACTIVE);
      case SITE_LIMIT -> new SitePolicyCommands.SetLimit();
      case TOKEN_CREATE -> new TokenCreateCommand();
      case TOKEN_LIST -> new TokenListCommand();
      case TOKEN_REVOKE -> new TokenRevokeCommand();
      case CP -> new CopyCommand();
      case SYNC -> new SyncCommand();
      case CHECK -> new CheckCommand();
      case REPLICATE -> new ReplicateCommand();
      case LS -> new ListCommand();
      case RM -> new RemoveCommand();
      case MKDIR -> new MkdirCommand();
      case CHECKSUM -> new ChecksumCommand();
      case RULE_ADD -> new RuleCommands.Add();
      case RULE_LIST -> new RuleCommands.Show();
      case RULE_REMOVE -> new RuleCommands.Remove();
      case RECONCILE -> new ReconcileCommand();
      case AUDIT -> new ReplicaCommands.Audit();
      case RESOLVE -> new ReplicaCommands.Resolve();
      case PRUNE -> new ReplicaCommands.Prune();
      case WHERE -> new ReplicaCommands.Where();
      case JOBS_FOLLOW -> new JobCommands.Follow();
      case JOBS_CANCEL -> new JobCommands.Cancel();
      case JOBS -> new JobCommands.Show();
      case CATALOG_MOVE -> new CatalogCommands.Move();
      case CATALOG_FORGET -> new CatalogCommands.Forget();
      case ADVISE -> new AdviseCommand();
      case DOCTOR -> new DoctorCommand();
      case WRAP -> new WrapCommand();
      case TRACE -> new TraceCommand();
      case TRACE_EXPORT -> new TraceExportCommand();
      case TRACE_REPLAY -> new TraceReplayCommand();
      case REPORT -> new ReportCommand();
      case WATCH -> new WatchCommand();
      case PATHS -> new PathsCommand();
      case MONITOR_ADD -> new MonitorAddCommand();
      case MONITOR_LIST -> new MonitorListCommand();
      case MONITOR_REMOVE -> new MonitorRemoveCommand();
    };
  }

  /** The one or two words that name the command. */
  String title() {
    return title;
  }

  String summary() {
    return summary;
  }

  /** The command that a line starts with. {@code --json} may come before it. */
  static @Nullable Commands find(List<String> line) {
    List<String> words = new ArrayList<>(line);
    words.remove(Option.JSON.name());
    Commands found = null;
    // "trace export" follows "trace", and so wins.
    for (Commands command : values()) {
      if (Collections.indexOfSubList(words, command.titleWords()) == 0) {
        found = command;
      }
    }
    return found;
  }

  /** The line without this command's title. */
  List<String> remainder(List<String> line) {
    List<String> words = new ArrayList<>(line);
    for (String word : titleWords()) {
      words.remove(word);
    }
    return words;
  }

  private List<String> titleWords() {
    return List.of(title.split(" ", -1));
  }
}

-- One schema for SQLite and PostgreSQL. A released migration never changes, and each new one
-- raises catalogue.version. Paths are bytes, with a leading slash. Columns that end in _ms count
-- milliseconds, since 1970 where they are times. Sites are names alone: no host, and no token.

-- One row. Every transaction that writes updates it first, and so is the only writer.
CREATE TABLE catalogue (
  version INTEGER NOT NULL,
  moved_to TEXT
);
INSERT INTO catalogue (version) VALUES (1);

-- The last id given out in each table, so that none returns; and totals that only grow.
CREATE TABLE counter (
  name TEXT PRIMARY KEY,
  value BIGINT NOT NULL
);

-- Only the sites that are not active.
CREATE TABLE site (
  name TEXT PRIMARY KEY,
  mode TEXT NOT NULL -- paused or draining
);

CREATE TABLE job_limit (
  site TEXT NOT NULL,
  to_site TEXT NOT NULL, -- empty for the whole site
  jobs INTEGER NOT NULL,
  bytes_per_second BIGINT,
  PRIMARY KEY (site, to_site)
);

CREATE TABLE data_set (
  id BIGINT PRIMARY KEY,
  path BYTEA NOT NULL UNIQUE,
  origin TEXT NOT NULL, -- that of its first rule
  files BIGINT NOT NULL DEFAULT 0,
  bytes BIGINT NOT NULL DEFAULT 0,
  policy BIGINT NOT NULL DEFAULT 0, -- grows when its rules or their sites' modes change
  reviewed_policy BIGINT NOT NULL DEFAULT 0, -- that against which every file has been held
  scanned_ms BIGINT NOT NULL DEFAULT 0 -- 0 asks for a scan
);

-- The sites at which a data set is looked for, and how the last look went.
CREATE TABLE listing (
  data_set_id BIGINT NOT NULL REFERENCES data_set,
  site TEXT NOT NULL,
  reached BOOLEAN NOT NULL DEFAULT TRUE,
  problem TEXT,
  took_ms BIGINT NOT NULL DEFAULT 0,
  PRIMARY KEY (data_set_id, site)
);

CREATE TABLE rule (
  id BIGINT PRIMARY KEY,
  data_set_id BIGINT NOT NULL REFERENCES data_set,
  origin TEXT NOT NULL,
  copies INTEGER NOT NULL,
  sites TEXT NOT NULL, -- separated by commas
  required_sites TEXT NOT NULL,
  priority INTEGER NOT NULL,
  min_age_ms BIGINT NOT NULL,
  expires_ms BIGINT
);
CREATE INDEX rule_by_data_set ON rule (data_set_id);

CREATE TABLE file (
  id BIGINT PRIMARY KEY,
  data_set_id BIGINT NOT NULL REFERENCES data_set,
  path BYTEA NOT NULL UNIQUE,
  size_bytes BIGINT NOT NULL,
  modified_s BIGINT NOT NULL,
  modified_ns INTEGER NOT NULL,
  sha256 BYTEA,
  revision BIGINT NOT NULL DEFAULT 0, -- grows with each change above, or to a replica
  state TEXT NOT NULL DEFAULT 'waiting', -- met, waiting, held (by job_id) or stuck
  job_id BIGINT,
  failures INTEGER NOT NULL DEFAULT 0,
  retry_ms BIGINT NOT NULL DEFAULT 0,
  reason TEXT
);
CREATE INDEX file_backlog ON file (data_set_id, state, retry_ms, id) WHERE state <> 'met';
CREATE INDEX file_by_job ON file (job_id) WHERE job_id IS NOT NULL;

-- Size and time are as last seen at the site. The size is -1 where no regular file has the name.
CREATE TABLE replica (
  file_id BIGINT NOT NULL REFERENCES file,
  site TEXT NOT NULL,
  data_set_id BIGINT NOT NULL,
  state TEXT NOT NULL, -- verified, unverified, damaged, conflict, outdated or missing
  size_bytes BIGINT NOT NULL,
  modified_s BIGINT NOT NULL,
  modified_ns INTEGER NOT NULL,
  verified_ms BIGINT NOT NULL,
  bucket INTEGER NOT NULL, -- this and the mark are defined in Marks.java
  mark BIGINT NOT NULL,
  PRIMARY KEY (file_id, site)
);
CREATE INDEX replica_marks ON replica (data_set_id, site, bucket, file_id, mark);

CREATE TABLE job (
  id BIGINT PRIMARY KEY,
  kind TEXT NOT NULL, -- scan, verify, copy, repair, remove or transfer
  data_set_id BIGINT NOT NULL, -- 0 for a transfer
  source TEXT NOT NULL, -- the site that is read, if one is
  targets TEXT NOT NULL, -- the sites that are worked on, separated by commas
  priority INTEGER NOT NULL,
  description TEXT NOT NULL,
  request TEXT, -- a transfer's, as StoredRequest.java defines it
  state TEXT NOT NULL, -- queued, running, done, failed or cancelled
  files BIGINT NOT NULL,
  bytes BIGINT NOT NULL,
  done_bytes BIGINT NOT NULL DEFAULT 0,
  failures INTEGER NOT NULL DEFAULT 0,
  not_before_ms BIGINT NOT NULL DEFAULT 0,
  worker TEXT,
  problem TEXT,
  ended_ms BIGINT
);
CREATE INDEX job_by_end ON job (ended_ms);

-- db-scheduler's table, with a row for each job that has not ended. The task's name is the job's
-- kind and its instance the job's id; it has no data. Times are milliseconds here too.
CREATE TABLE scheduled_tasks (
  task_name TEXT NOT NULL,
  task_instance TEXT NOT NULL,
  task_data BYTEA,
  execution_time BIGINT NOT NULL,
  picked BOOLEAN NOT NULL,
  picked_by TEXT,
  last_success BIGINT,
  last_failure BIGINT,
  consecutive_failures INTEGER,
  last_heartbeat BIGINT,
  version BIGINT NOT NULL,
  priority INTEGER,
  PRIMARY KEY (task_instance, task_name)
);
CREATE INDEX scheduled_tasks_due ON scheduled_tasks (execution_time);

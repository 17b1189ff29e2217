-- What a task's attempts have said of it, so that none of its examples can be dropped.
ALTER TABLE attempts ADD COLUMN examples TEXT NOT NULL DEFAULT '';

-- Who asked, where, and what was stopped. The last three are lists, with a line feed around each item.
ALTER TABLE audits ADD COLUMN branch TEXT NOT NULL DEFAULT '';
ALTER TABLE audits ADD COLUMN client TEXT NOT NULL DEFAULT '';
ALTER TABLE audits ADD COLUMN other_paths TEXT NOT NULL DEFAULT ''; -- beside the one in path
ALTER TABLE audits ADD COLUMN blocked_paths TEXT NOT NULL DEFAULT '';
ALTER TABLE audits ADD COLUMN rejected_by TEXT NOT NULL DEFAULT '';

DROP INDEX audits_by_time;
CREATE INDEX audits_by_time ON audits (
    at, id, status, category, project, task, path, language, model,
    attempt, findings, blocking, rules, duration_ms,
    branch, client, rejected_by, blocked_paths, other_paths
);

-- What a task's attempts have said of it, so that none of its examples can be dropped.
ALTER TABLE attempts ADD COLUMN examples TEXT NOT NULL DEFAULT '';

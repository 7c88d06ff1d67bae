-- An output can now be dropped for more than one reason. Only plain fields follow this one in a node's state, so the
-- look-ahead leaves alone a key of the same name inside the node's inputs.
UPDATE run_event
SET data = regexp_replace(data, '"outputTooLarge":true(?=[^{}]*\}$)', '"outputDropped":"too_large"')
WHERE type = 'node' AND data LIKE '%"outputTooLarge":true%';

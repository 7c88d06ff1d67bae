ALTER TABLE channel ADD COLUMN job_id uuid, ADD COLUMN failing_since timestamptz(3);

CREATE TABLE delivery (
  channel_id text COLLATE "C" NOT NULL REFERENCES channel (id) ON DELETE CASCADE,
  recipient text COLLATE "C" NOT NULL,
  notice_id integer NOT NULL REFERENCES notice (id) ON DELETE CASCADE,
  attempts integer NOT NULL DEFAULT 0,
  retry_at timestamptz(3),
  PRIMARY KEY (channel_id, recipient, notice_id)
);
CREATE INDEX delivery_by_notice ON delivery (notice_id);

-- In 0.2.0 each pending delivery was a job. Those jobs stay, and start their channels' queues.
DO $$ BEGIN
  IF to_regclass('pgboss.job') IS NOT NULL THEN
    INSERT INTO delivery (channel_id, recipient, notice_id)
    SELECT DISTINCT channel.id, recipient, notice.id
    FROM pgboss.job
    JOIN channel ON channel.id = job.data ->> 'channelId'
    JOIN notice ON notice.id = (job.data ->> 'noticeId')::int,
    unnest(CASE channel.kind WHEN 'EMAIL' THEN string_to_array(target, ', ') ELSE '{""}' END) AS recipient
    WHERE job.name = 'notice-delivery';
  END IF;
END $$;

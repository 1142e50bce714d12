/* A schema as people write it. /* Comments nest. */ CREATE TABLE hidden (a int); */
CREATE TYPE mood AS ENUM ('new', 'paid', 'won''t pay');
CREATE TYPE address AS (street text, zip char(5));
CREATE DOMAIN email AS varchar(80) NOT NULL CHECK (VALUE LIKE '%@%');

CREATE TABLE countries (code char(1) PRIMARY KEY, name text NOT NULL UNIQUE);

CREATE TABLE IF NOT EXISTS customers (
  id bigserial PRIMARY KEY,
  login email UNIQUE,
  home address,
  country char(1) REFERENCES countries ON DELETE SET NULL,
  referrer bigint REFERENCES customers (id), -- who brought them
  folder text DEFAULT 'C:\',
  joined timestamp with time zone NOT NULL DEFAULT (now() AT TIME ZONE 'utc')
);

CREATE TABLE profiles (
  customer_id bigint PRIMARY KEY REFERENCES customers,
  settings jsonb DEFAULT '{"secret-default": 1}'::jsonb,
  scores integer[] DEFAULT ARRAY[1, 2],
  weight float,
  idle interval
);

CREATE TABLE "Orders" (
  id uuid,
  customer_id integer NOT NULL,
  state mood DEFAULT 'new'::mood NOT NULL,
  total numeric(12, 2) CHECK (total IS NOT NULL AND total > 0),
  label character varying(20) DEFAULT ''::character varying COLLATE "C",
  CONSTRAINT orders_key PRIMARY KEY (id),
  FOREIGN KEY (customer_id) REFERENCES customers (id)
);

CREATE TABLE lines (
  order_id uuid REFERENCES "Orders",
  position smallint GENERATED ALWAYS AS IDENTITY,
  price numeric,
  PRIMARY KEY (order_id, position)
);

CREATE TABLE events (at timestamp(0) NOT NULL, source inet, tag text) PARTITION BY RANGE (at);
CREATE TABLE events_2024 PARTITION OF events FOR VALUES FROM ('2024-01-01') TO ('2025-01-01');
CREATE UNIQUE INDEX ON profiles USING btree (weight);
CREATE UNIQUE INDEX ON countries (lower(name));

CREATE FUNCTION scratch() RETURNS void LANGUAGE plpgsql AS $body$
BEGIN
  CREATE TEMP TABLE hidden (a int);
END $body$;

INSERT INTO countries VALUES ('x', E'it\'s a secret-value; CREATE TABLE hidden (a int)');

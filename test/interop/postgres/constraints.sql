CREATE TYPE mood AS ENUM ('calm', 'loud', 'unknown');
CREATE DOMAIN postcode AS varchar(10) CHECK (VALUE ~ '^\d{5}(-\d{4})?$');
CREATE DOMAIN share AS numeric(4,3) NOT NULL CHECK (VALUE > 0 AND VALUE <= 1);

CREATE TABLE person (
  id int PRIMARY KEY CHECK (id >= 1000),
  boss_id int REFERENCES person CHECK (boss_id <> id),
  email text NOT NULL CHECK (email LIKE '%_@_%._%' AND email = lower(email)),
  login varchar(12) NOT NULL CHECK (login !~ '^[0-9]+$' AND length(trim(login)) > 2),
  title text CHECK (title NOT IN ('admin', 'root')),
  code char(6) CHECK (code SIMILAR TO '(AB|CD)[0-9]{4}'),
  gender char(1) CHECK (upper(gender) IN ('M', 'F')),
  feels mood CHECK (feels <> 'unknown'),
  zip postcode,
  former postcode[],
  stake share,
  born date CHECK (born BETWEEN '1930-01-01' AND now() - interval '18 years'),
  woke time(0), slept time(0), CHECK (slept > woke),
  tags text[] CHECK (cardinality(tags) BETWEEN 1 AND 3),
  settings jsonb CHECK (jsonb_typeof(settings) = 'object'),
  purse money, spot point, stay daterange, words tsvector
);
CREATE UNIQUE INDEX ON person (lower(login));

CREATE TABLE friendship (
  one int REFERENCES person, other int REFERENCES person, PRIMARY KEY (one, other), CHECK (one < other)
);

CREATE TABLE booking (
  id serial PRIMARY KEY,
  made timestamptz(0) NOT NULL, paid timestamptz(0), closed timestamptz(0),
  arrives date NOT NULL, leaves date NOT NULL,
  low real NOT NULL, high double precision NOT NULL,
  card text, bank text, voucher text,
  latitude numeric(8,5), longitude numeric(8,5),
  status text NOT NULL CHECK (status IN ('open', 'done', 'void')), reason text,
  width int NOT NULL CHECK (width > 0), height int NOT NULL,
  net numeric(10,2) NOT NULL, tax numeric(10,2) NOT NULL, gross numeric(10,2) NOT NULL,
  CHECK (paid >= made), CHECK (closed IS NULL OR closed > paid),
  CHECK (leaves > arrives AND leaves - arrives <= 14), CHECK (low < high),
  CHECK (num_nonnulls(card, bank, voucher) = 1), CHECK ((latitude IS NULL) = (longitude IS NULL)),
  CHECK (CASE WHEN status = 'void' THEN reason IS NOT NULL ELSE true END),
  CHECK (width * height <= 1000), CHECK (gross = net + tax)
);

CREATE TABLE line (
  booking_id int REFERENCES booking, number smallint CHECK (number > 0),
  quantity int NOT NULL CHECK (quantity % 5 = 0), price numeric(8,2) NOT NULL,
  total numeric(12,2) GENERATED ALWAYS AS (quantity * price) STORED CHECK (total >= 0),
  PRIMARY KEY (booking_id, number)
);
CREATE TABLE refund (booking_id int, number smallint, UNIQUE (booking_id, number), FOREIGN KEY (booking_id, number) REFERENCES line);
CREATE TABLE remark (booking_id int, number smallint, FOREIGN KEY (booking_id, number) REFERENCES line MATCH FULL);

CREATE TABLE tenant (id uuid PRIMARY KEY);
CREATE TABLE shelf (tenant uuid REFERENCES tenant, id int, PRIMARY KEY (tenant, id));
CREATE TABLE clerk (tenant uuid REFERENCES tenant, name text, PRIMARY KEY (tenant, name));
CREATE TABLE box (
  tenant uuid NOT NULL REFERENCES tenant, id bigint, shelf int NOT NULL, clerk text NOT NULL, inside bigint,
  PRIMARY KEY (tenant, id), FOREIGN KEY (tenant, inside) REFERENCES box,
  FOREIGN KEY (tenant, shelf) REFERENCES shelf, FOREIGN KEY (tenant, clerk) REFERENCES clerk
);

CREATE TABLE store (id int PRIMARY KEY, manager smallint NOT NULL UNIQUE);
CREATE TABLE staff (id int PRIMARY KEY, store int NOT NULL REFERENCES store);
ALTER TABLE store ADD FOREIGN KEY (manager) REFERENCES staff;

CREATE TABLE visit (at timestamptz NOT NULL, region text, person int) PARTITION BY RANGE (at);
CREATE TABLE visit_1 PARTITION OF visit FOR VALUES FROM ('2031-01-01') TO ('2031-02-01') PARTITION BY LIST (region);
CREATE TABLE visit_1_eu PARTITION OF visit_1 FOR VALUES IN ('de', 'fr');
CREATE TABLE visit_1_us PARTITION OF visit_1 FOR VALUES IN ('us');
ALTER TABLE visit_1_eu ADD FOREIGN KEY (person) REFERENCES person;
CREATE TABLE reading (day date PRIMARY KEY) PARTITION BY RANGE (day);
CREATE TABLE reading_2 PARTITION OF reading FOR VALUES FROM ('2025-02-01') TO ('2025-03-01');
CREATE TABLE reading_1 PARTITION OF reading FOR VALUES FROM ('2025-01-01') TO ('2025-02-01');

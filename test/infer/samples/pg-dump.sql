-- PostgreSQL database dump

\restrict key

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

CREATE TYPE public.address AS (
	street text,
	zip character(5)
);

ALTER TYPE public.address OWNER TO postgres;

CREATE DOMAIN public.email AS character varying(80) NOT NULL
	CONSTRAINT email_check CHECK (((VALUE)::text ~~ '%@%'::text));

ALTER DOMAIN public.email OWNER TO postgres;

CREATE TYPE public.mood AS ENUM (
    'new',
    'paid',
    'won''t pay'
);

ALTER TYPE public.mood OWNER TO postgres;

CREATE FUNCTION public.scratch() RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
  CREATE TEMP TABLE hidden (a int);
END $$;

ALTER FUNCTION public.scratch() OWNER TO postgres;

SET default_tablespace = '';

SET default_table_access_method = heap;

CREATE TABLE public."Orders" (
    id uuid NOT NULL,
    customer_id integer NOT NULL,
    state public.mood DEFAULT 'new'::public.mood NOT NULL,
    total numeric(12,2),
    label character varying(20) DEFAULT ''::character varying COLLATE pg_catalog."C",
    CONSTRAINT "Orders_total_check" CHECK (((total IS NOT NULL) AND (total > (0)::numeric)))
);

ALTER TABLE public."Orders" OWNER TO postgres;

CREATE TABLE public.countries (
    code character(1) NOT NULL,
    name text NOT NULL
);

ALTER TABLE public.countries OWNER TO postgres;

CREATE TABLE public.customers (
    id bigint NOT NULL,
    login public.email,
    home public.address,
    country character(1),
    referrer bigint,
    folder text DEFAULT 'C:\'::text,
    joined timestamp with time zone DEFAULT (now() AT TIME ZONE 'utc'::text) NOT NULL
);

ALTER TABLE public.customers OWNER TO postgres;

CREATE SEQUENCE public.customers_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER TABLE public.customers_id_seq OWNER TO postgres;

ALTER SEQUENCE public.customers_id_seq OWNED BY public.customers.id;

CREATE TABLE public.events (
    at timestamp(0) without time zone NOT NULL,
    source inet,
    tag text
)
PARTITION BY RANGE (at);

ALTER TABLE public.events OWNER TO postgres;

CREATE TABLE public.events_2024 (
    at timestamp(0) without time zone NOT NULL,
    source inet,
    tag text
);

ALTER TABLE public.events_2024 OWNER TO postgres;

CREATE TABLE public.lines (
    order_id uuid NOT NULL,
    "position" smallint NOT NULL,
    price numeric
);

ALTER TABLE public.lines OWNER TO postgres;

ALTER TABLE public.lines ALTER COLUMN "position" ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.lines_position_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE public.profiles (
    customer_id bigint NOT NULL,
    settings jsonb DEFAULT '{"secret-default": 1}'::jsonb,
    scores integer[] DEFAULT ARRAY[1, 2],
    weight double precision,
    idle interval
);

ALTER TABLE public.profiles OWNER TO postgres;

ALTER TABLE ONLY public.events ATTACH PARTITION public.events_2024 FOR VALUES FROM ('2024-01-01 00:00:00') TO ('2025-01-01 00:00:00');

ALTER TABLE ONLY public.customers ALTER COLUMN id SET DEFAULT nextval('public.customers_id_seq'::regclass);

COPY public."Orders" (id, customer_id, state, total, label) FROM stdin;
\.

COPY public.countries (code, name) FROM stdin;
x	it's a secret-value; CREATE TABLE hidden (a int)
\.

COPY public.customers (id, login, home, country, referrer, folder, joined) FROM stdin;
\.

COPY public.events_2024 (at, source, tag) FROM stdin;
\.

COPY public.lines (order_id, "position", price) FROM stdin;
\.

COPY public.profiles (customer_id, settings, scores, weight, idle) FROM stdin;
\.

SELECT pg_catalog.setval('public.customers_id_seq', 1, false);

SELECT pg_catalog.setval('public.lines_position_seq', 1, false);

ALTER TABLE ONLY public.countries
    ADD CONSTRAINT countries_name_key UNIQUE (name);

ALTER TABLE ONLY public.countries
    ADD CONSTRAINT countries_pkey PRIMARY KEY (code);

ALTER TABLE ONLY public.customers
    ADD CONSTRAINT customers_login_key UNIQUE (login);

ALTER TABLE ONLY public.customers
    ADD CONSTRAINT customers_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.lines
    ADD CONSTRAINT lines_pkey PRIMARY KEY (order_id, "position");

ALTER TABLE ONLY public."Orders"
    ADD CONSTRAINT orders_key PRIMARY KEY (id);

ALTER TABLE ONLY public.profiles
    ADD CONSTRAINT profiles_pkey PRIMARY KEY (customer_id);

CREATE UNIQUE INDEX countries_lower_idx ON public.countries USING btree (lower(name));

CREATE UNIQUE INDEX profiles_weight_idx ON public.profiles USING btree (weight);

ALTER TABLE ONLY public."Orders"
    ADD CONSTRAINT "Orders_customer_id_fkey" FOREIGN KEY (customer_id) REFERENCES public.customers(id);

ALTER TABLE ONLY public.customers
    ADD CONSTRAINT customers_country_fkey FOREIGN KEY (country) REFERENCES public.countries(code) ON DELETE SET NULL;

ALTER TABLE ONLY public.customers
    ADD CONSTRAINT customers_referrer_fkey FOREIGN KEY (referrer) REFERENCES public.customers(id);

ALTER TABLE ONLY public.lines
    ADD CONSTRAINT lines_order_id_fkey FOREIGN KEY (order_id) REFERENCES public."Orders"(id);

ALTER TABLE ONLY public.profiles
    ADD CONSTRAINT profiles_customer_id_fkey FOREIGN KEY (customer_id) REFERENCES public.customers(id);

-- PostgreSQL database dump complete

\unrestrict key


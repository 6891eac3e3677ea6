-- A bookshop. The authors are public-domain ones, and the customers are numbered addresses.
CREATE TABLE queuescope_sample (version integer not null);
INSERT INTO queuescope_sample VALUES (1);

CREATE TABLE authors (id integer primary key, name varchar not null, catalogue_cents integer);
INSERT INTO authors (name) VALUES ('Jane Austen'), ('Mary Shelley'), ('Jules Verne'), ('Franz Kafka');

CREATE TABLE books (id integer primary key, author_id integer not null, title varchar not null, price integer not null, cover_width integer, search_text varchar);
INSERT INTO books (author_id, title, price, cover_width) VALUES
    (1, 'Emma', 990, 2400), (1, 'Persuasion', 450, 2400), (1, 'Mansfield Park', 1250, 1800),
    (2, 'Frankenstein', 890, 3000), (2, 'The Last Man', 1400, NULL), (2, 'Mathilda', 390, 1600),
    (3, 'Voyage au centre de la Terre', 1100, 2200), (3, 'L''Île mystérieuse', 1690, 2200), (3, 'Michel Strogoff', 480, 2000),
    (4, 'Der Process', 950, 2600), (4, 'Das Schloß', 1050, 2600), (4, 'Die Verwandlung', 350, 1400);

CREATE TABLE customers (id integer primary key, email varchar not null unique, card varchar not null default '4242', balance integer not null default 0);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 40)
INSERT INTO customers (email, card) SELECT 'customer' || i || '@example.com', iif(i % 19 = 0, '0002', '4242') FROM n;

CREATE TABLE orders (id integer primary key, customer_id integer not null, book_id integer not null, cents integer not null, status varchar not null);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 600)
INSERT INTO orders SELECT i, i * 7 % 40 + 1, books.id, price * (i % 3 + 1), iif(i > 500, 'new', 'paid') FROM n JOIN books ON books.id = i * 5 % 12 + 1;

CREATE TABLE outbox (id integer primary key, recipient varchar not null, subject varchar not null);
CREATE TABLE statements (customer_id integer primary key, orders integer not null, cents integer not null);
CREATE TABLE reports (name varchar primary key, body text not null, url varchar);
CREATE TABLE export_parts (first_order integer primary key, csv text);

#!/usr/bin/perl
# Usage: write_mmdb.pl FILE < JSON
# Writes a GeoIP file with MaxMind's own writer. The JSON maps each network to its record.
use strict;
use warnings;
use JSON::PP;
use MaxMind::DB::Writer::Tree;

my %types = (
    continent => 'map', country => 'map', registered_country => 'map', names => 'map',
    location => 'map', latitude => 'double', longitude => 'double', geoname_id => 'uint32',
);
my $tree = MaxMind::DB::Writer::Tree->new(
    database_type         => 'GeoLite2-City',
    description           => { en => 'Made-up networks' },
    languages             => ['en'],
    ip_version            => 6,
    record_size           => 28,
    alias_ipv6_to_ipv4    => 1,
    remove_reserved_networks => 0,
    map_key_type_callback => sub { $types{ $_[0] } // 'utf8_string' },
);
my $records = decode_json(do { local $/; <STDIN> });
$tree->insert_network($_, $records->{$_}) for sort keys %$records;
open my $file, '>:raw', $ARGV[0] or die "$ARGV[0]: $!";
$tree->write_tree($file);
close $file or die "$ARGV[0]: $!";

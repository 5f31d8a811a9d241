// Sends one record with the named library and compression; everything else is the library's default.
//
// Usage: producer LIBRARY ADDRESS TOPIC COMPRESSION KEY VALUE
package main

import (
	"context"
	"log"
	"os"

	"github.com/IBM/sarama"
	kafkago "github.com/segmentio/kafka-go"
	"github.com/twmb/franz-go/pkg/kgo"
)

type job struct{ address, topic, compression, key, value string }

func main() {
	libraries := map[string]func(job) error{"franz-go": withFranz, "sarama": withSarama, "kafka-go": withKafkaGo}
	args := os.Args[1:]
	if err := libraries[args[0]](job{args[1], args[2], args[3], args[4], args[5]}); err != nil {
		log.Fatal(err)
	}
}

func withFranz(j job) error {
	codecs := map[string]kgo.CompressionCodec{
		"none": kgo.NoCompression(), "gzip": kgo.GzipCompression(), "snappy": kgo.SnappyCompression(),
		"lz4": kgo.Lz4Compression(), "zstd": kgo.ZstdCompression(),
	}
	client, err := kgo.NewClient(kgo.SeedBrokers(j.address), kgo.ProducerBatchCompression(codecs[j.compression]))
	if err != nil {
		return err
	}
	defer client.Close()
	return client.ProduceSync(context.Background(), &kgo.Record{
		Topic: j.topic, Key: []byte(j.key), Value: []byte(j.value),
		Headers: []kgo.RecordHeader{{Key: "origin", Value: []byte("test")}},
	}).FirstErr()
}

func withSarama(j job) error {
	config := sarama.NewConfig()
	config.Producer.Return.Successes = true
	if err := config.Producer.Compression.UnmarshalText([]byte(j.compression)); err != nil {
		return err
	}
	producer, err := sarama.NewSyncProducer([]string{j.address}, config)
	if err != nil {
		return err
	}
	defer producer.Close()
	_, _, err = producer.SendMessage(&sarama.ProducerMessage{
		Topic: j.topic, Key: sarama.StringEncoder(j.key), Value: sarama.StringEncoder(j.value),
		Headers: []sarama.RecordHeader{{Key: []byte("origin"), Value: []byte("test")}},
	})
	return err
}

func withKafkaGo(j job) error {
	// By default it waits a second for a fuller batch.
	writer := &kafkago.Writer{Addr: kafkago.TCP(j.address), Topic: j.topic, BatchSize: 1}
	if err := writer.Compression.UnmarshalText([]byte(j.compression)); err != nil {
		return err
	}
	defer writer.Close()
	return writer.WriteMessages(context.Background(), kafkago.Message{
		Key: []byte(j.key), Value: []byte(j.value),
		Headers: []kafkago.Header{{Key: "origin", Value: []byte("test")}},
	})
}

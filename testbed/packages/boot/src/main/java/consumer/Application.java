package consumer;

import org.springframework.boot.CommandLineRunner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** Runs {@link RoundTrip} within Spring Boot. */
@SpringBootApplication(proxyBeanMethods = false)
public class Application implements CommandLineRunner {
  public static void main(String[] args) {
    SpringApplication.run(Application.class, args).close();
  }

  @Override
  public void run(String... args) throws Exception {
    RoundTrip.main(args);
  }
}

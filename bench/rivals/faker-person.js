import { faker } from "@faker-js/faker/locale/en";

export function seedPeople(seed) {
  faker.seed(seed);
}

/** A row of workloads/people.json. */
export function fakePerson() {
  const { person, internet, company, location, lorem } = faker;
  return {
    name: `${person.firstName()} ${person.lastName()}`,
    email: internet.exampleEmail(),
    company: company.name(),
    city: location.city(),
    country: location.country(),
    url: internet.url(),
    sentence: lorem.sentence({ min: 4, max: 10 }),
  };
}

#include "support/laravel.h"

#include "base/error.h"
#include "base/text.h"

#include <QRegularExpression>

#include <filesystem>

namespace qs::test {

std::string phpBinary() {
    return qEnvironmentVariable("PHP_BINARY", u"php"_qs).toStdString();
}

Laravel::Laravel(std::string_view moreSettings) : Database("database/database.sqlite") {
    std::filesystem::copy(sourceFile("tests/laravel"), file(""), std::filesystem::copy_options::recursive);
    for (const char* folder : {"bootstrap/cache", "storage/framework", "storage/logs"}) {
        std::filesystem::create_directories(file(folder));
    }
    request.envFile = file(".env");
    writeFile(request.envFile,
              cat("APP_KEY=base64:", toBase64(std::string(32, 'k')), "\nCACHE_PREFIX=test-\n", moreSettings));
    writeFile(path(), "");
    artisan({"migrate", "--force"});
    request.laravelVersion =
        QRegularExpression(uR"(\d+\.\d+)"_qs).match(toQString(artisan({"--version"}))).captured().toStdString();
}

std::unique_ptr<Process> Laravel::start(Words artisanArguments) const {
    artisanArguments.insert(artisanArguments.begin(), "artisan");
    return std::make_unique<Process>(phpBinary(), artisanArguments, file(""));
}

std::string Laravel::artisan(const Words& arguments) const {
    const Finished result = start(arguments)->finish();
    if (result.status != 0) {
        throw Error(cat("artisan ", join(arguments, " "), " failed: ", result.out, result.err));
    }
    return result.out;
}

void Laravel::dispatchInPhp(const std::vector<std::string>& descriptions) const {
    writeFile(file("work.json"), cat('[', join(descriptions, ","), ']'));
    artisan({"work:dispatch", file("work.json")});
}

void Laravel::workInPhp(const std::string& queues) const {
    artisan({"queue:work", "--stop-when-empty", "--sleep=0", "--queue=" + queues});
}

} // namespace qs::test
